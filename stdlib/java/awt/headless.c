// AWT without its native half: always headless, and without drawing, fonts or colour management. What is plain Java
// works, such as geometry, events, Swing's models and the pixels of images.
#include "runtime/class/native.h"

static jboolean is_headless(void) { return true; }
NATIVE("sun/awt/PlatformGraphicsInfo", "getDefaultHeadlessProperty", "()Z", is_headless, NATIVE_REPLACES | NATIVE_LEAF);

// Those that a headless AWT calls.
NATIVE_NOTHING("java/awt/Font", "initIDs");
NATIVE_NOTHING("java/awt/Toolkit", "initIDs");
NATIVE_NOTHING("java/awt/image/BufferedImage", "initIDs");
NATIVE_NOTHING("java/awt/image/ColorModel", "initIDs");
NATIVE_NOTHING("java/awt/image/IndexColorModel", "initIDs");
NATIVE_NOTHING("java/awt/image/Kernel", "initIDs");
NATIVE_NOTHING("java/awt/image/Raster", "initIDs");
NATIVE_NOTHING("java/awt/image/SampleModel", "initIDs");
NATIVE_NOTHING("java/awt/image/SinglePixelPackedSampleModel", "initIDs");
NATIVE_NOTHING("sun/awt/image/ByteComponentRaster", "initIDs");
NATIVE_NOTHING("sun/awt/image/BytePackedRaster", "initIDs");
NATIVE_NOTHING("sun/awt/image/IntegerComponentRaster", "initIDs");
NATIVE_NOTHING("sun/awt/image/ShortComponentRaster", "initIDs");
NATIVE_NOTHING("sun/java2d/Disposer", "initIDs");
NATIVE_NOTHING("sun/java2d/pipe/Region", "initIDs");

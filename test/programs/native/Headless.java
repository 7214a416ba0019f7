// Code that only touches AWT, Swing or the flight recorder runs.
// options: -Xint
import java.awt.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.io.*;
import javax.imageio.ImageIO;
import javax.swing.*;

public class Headless {
    @jdk.jfr.Name("sample")
    static class Sample extends jdk.jfr.Event {
        int value;
    }

    static void say(Object value) { System.out.println(value); }

    static void images() throws IOException {
        for (int type : new int[] {BufferedImage.TYPE_INT_ARGB, BufferedImage.TYPE_3BYTE_BGR,
                BufferedImage.TYPE_USHORT_565_RGB, BufferedImage.TYPE_BYTE_BINARY, BufferedImage.TYPE_BYTE_INDEXED}) {
            BufferedImage image = new BufferedImage(3, 3, type);
            image.setRGB(1, 1, 0xFFCC99FF);
            ByteArrayOutputStream png = new ByteArrayOutputStream();
            ImageIO.write(image, "png", png);
            say(Integer.toHexString(ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(1, 1)));
        }
    }

    public static void main(String[] args) throws Exception {
        say(GraphicsEnvironment.isHeadless() + " " + Desktop.isDesktopSupported());
        say(Color.decode("#102030").brighter());
        say(new Rectangle(1, 2, 3, 4).union(new Rectangle(new Point(5, 5), new Dimension(2, 2))));
        say(new Area(new Ellipse2D.Double(0, 0, 4, 4)).getBounds() + " " + new Insets(1, 2, 3, 4));
        say(new Font("Serif", Font.BOLD, 12).deriveFont(9f).getSize());
        images();
        say(KeyStroke.getKeyStroke("ctrl A") + " " + new javax.swing.table.DefaultTableModel(2, 3).getColumnCount());
        EventQueue.invokeAndWait(() -> say(SwingUtilities.isEventDispatchThread()));
        try {
            new Frame();
        } catch (HeadlessException e) {
            say(e.getClass());
        }

        jdk.jfr.FlightRecorder.register(Sample.class);
        Sample sample = new Sample();
        sample.begin();
        sample.value = 1;
        sample.commit();
        say(sample.isEnabled() + " " + sample.shouldCommit());
        System.exit(0); // The event thread would linger for a second.
    }
}

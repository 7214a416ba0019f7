// The tables that the reader and the writer of packs share.
#include "runtime/archive/pack_format.h"

const PoolShape pool_shapes[POOL_TYPE] = {
    [POOL_CALL_SITE] = {true, POOL_NONE, POOL_MEMBER, 0, STREAM_MEMBERS},
    [POOL_FIELD_HANDLE] = {true, POOL_NONE, POOL_FIELD, 0, STREAM_MEMBERS},
    [POOL_METHOD_HANDLE] = {true, POOL_NONE, POOL_METHOD, 0, STREAM_MEMBERS},
    [POOL_METHOD_TYPE] = {false, POOL_NONE, POOL_TYPE, 0, STREAM_MEMBER_TYPES},
    [POOL_METHOD] = {true, POOL_CLASS, POOL_MEMBER, STREAM_OWNERS, STREAM_MEMBERS},
    [POOL_FIELD] = {false, POOL_CLASS, POOL_MEMBER, STREAM_OWNERS, STREAM_MEMBERS},
    [POOL_MEMBER] = {false, POOL_NAME, POOL_TYPE, STREAM_MEMBER_NAMES, STREAM_MEMBER_TYPES},
};

const AttributeLayout attribute_layouts[ATTRIBUTE_LAYOUT_COUNT] = {
    {"Code", "X"},
    {"Signature", "T"},
    {"Exceptions", "*C"},
    {"ConstantValue", "K"},
    {"SourceFile", "N"},
    {"InnerClasses", "*I"},
    {"EnclosingMethod", "C?M"},
    {"NestHost", "C"},
    {"NestMembers", "*C"},
    {"PermittedSubclasses", "*C"},
    {"BootstrapMethods", "*K*K"},
    {"Record", "*NTA"},
    {"MethodParameters", "+?Nn"},
    {"Deprecated", ""},
    {"Synthetic", ""},
    {"AnnotationDefault", "v"},
    {"RuntimeVisibleAnnotations", "*" ANNOTATION_LAYOUT},
    {"RuntimeInvisibleAnnotations", "*" ANNOTATION_LAYOUT},
    {"RuntimeVisibleParameterAnnotations", "+*" ANNOTATION_LAYOUT},
    {"RuntimeInvisibleParameterAnnotations", "+*" ANNOTATION_LAYOUT},
};

const char *element_layout(uint8_t tag) {
  switch (tag) {
  case 's': return "N";
  case 'c': return "T";
  case 'e': return "TN";
  case '@': return ANNOTATION_LAYOUT;
  case '[': return "*v";
  default: return "K";
  }
}

PoolKind layout_kind(char letter) {
  return letter == 'C' ? POOL_CLASS : letter == 'N' ? POOL_NAME : letter == 'T' ? POOL_TYPE : POOL_MEMBER;
}

// Selects the target of a virtual or interface call.
#pragma once

#include "runtime/arch/arch.h"
#include "runtime/class/resolve.h"

static inline Method *select_or_throw(Class *receiver, Method *resolved) {
  Method *selected = resolved->slot == NO_SLOT ? resolved : method_select(receiver, resolved);
  if (!selected || selected->access & ACC_ABSTRACT) throw_selection_error(receiver, resolved, selected);
  return selected;
}

// The machine code for the method that has this slot in `owner`, or 0. It parses no class file.
static inline LowAddress selected_machine_code(const Class *receiver, const Class *owner, int32_t slot) {
  if (slot == NO_SLOT) return 0;
  if (class_is_interface(owner)) {
    const uint16_t *slots = class_interface_slots(receiver, owner);
    if (!slots) return 0;
    slot = slots[slot];
  }
  return receiver->vtable[slot] == interpreter_stub((uint32_t)slot) ? 0 : receiver->vtable[slot];
}

; The operations that turn references into numbers. They get these bodies only once the optimiser has run, and are then
; inlined. Words in braces are constants from late.c. A slow path names its site in a "deopt" bundle.

@multithreaded = external hidden global i8

declare preserve_nonecc ptr addrspace(1) @compiled_new(i32)
declare preserve_nonecc ptr addrspace(1) @compiled_new_array(i32, i32)
declare preserve_nonecc void @compiled_poll()
declare preserve_nonecc void @compiled_monitor_enter(ptr addrspace(1))
declare preserve_nonecc void @compiled_monitor_exit(ptr addrspace(1))

define internal i32 @encode(ptr addrspace(1) %object) alwaysinline {
  %address = ptrtoint ptr addrspace(1) %object to i64
  %shifted = lshr i64 %address, {REF_SHIFT}
  %ref = trunc i64 %shifted to i32
  ret i32 %ref
}

define internal ptr addrspace(1) @decode(i32 %ref) alwaysinline {
  %wide = zext i32 %ref to i64
  %address = shl i64 %wide, {REF_SHIFT}
  %object = inttoptr i64 %address to ptr addrspace(1)
  ret ptr addrspace(1) %object
}

define internal void @mark_card(ptr addrspace(1) %slot) alwaysinline {
  %address = ptrtoint ptr addrspace(1) %slot to i64
  %index = lshr i64 %address, {CARD_SHIFT}
  %card = getelementptr i8, ptr inttoptr (i64 {CARD_TABLE_ADDRESS} to ptr), i64 %index
  store i8 {CARD_DIRTY}, ptr %card
  ret void
}

define linkonce_odr ptr addrspace(1) @ref_slot(ptr addrspace(1) %object, i64 %offset) alwaysinline {
  %slot = getelementptr i8, ptr addrspace(1) %object, i64 %offset
  ret ptr addrspace(1) %slot
}

define linkonce_odr ptr addrspace(1) @mirror_of(i32 %class) alwaysinline {
  %metadata = inttoptr i32 %class to ptr
  %slot = getelementptr i8, ptr %metadata, i64 {CLASS_MIRROR}
  %ref = load i32, ptr %slot
  %mirror = call ptr addrspace(1) @decode(i32 %ref)
  ret ptr addrspace(1) %mirror
}

; A second thread starts only in a call by the first, so until then nothing in the heap needs an atomic instruction.
define internal i1 @is_alone() alwaysinline {
  %threads = load i8, ptr @multithreaded
  %is_alone = icmp eq i8 %threads, 0
  ret i1 %is_alone
}

define linkonce_odr i32 @compare_exchange_i32(ptr addrspace(1) %slot, i32 %expected, i32 %new) alwaysinline {
  %is_alone = call i1 @is_alone()
  br i1 %is_alone, label %plain, label %atomic
plain:
  %old = load i32, ptr addrspace(1) %slot
  %matches = icmp eq i32 %old, %expected
  br i1 %matches, label %store, label %done, !prof !0
store:
  store i32 %new, ptr addrspace(1) %slot
  br label %done
done:
  ret i32 %old
atomic:
  %pair = cmpxchg ptr addrspace(1) %slot, i32 %expected, i32 %new seq_cst seq_cst
  %found = extractvalue { i32, i1 } %pair, 0
  ret i32 %found
}

define linkonce_odr i64 @compare_exchange_i64(ptr addrspace(1) %slot, i64 %expected, i64 %new) alwaysinline {
  %is_alone = call i1 @is_alone()
  br i1 %is_alone, label %plain, label %atomic
plain:
  %old = load i64, ptr addrspace(1) %slot
  %matches = icmp eq i64 %old, %expected
  br i1 %matches, label %store, label %done, !prof !0
store:
  store i64 %new, ptr addrspace(1) %slot
  br label %done
done:
  ret i64 %old
atomic:
  %pair = cmpxchg ptr addrspace(1) %slot, i64 %expected, i64 %new seq_cst seq_cst
  %found = extractvalue { i64, i1 } %pair, 0
  ret i64 %found
}

define linkonce_odr ptr addrspace(1) @compare_exchange_ref(ptr addrspace(1) %slot, ptr addrspace(1) %expected, ptr addrspace(1) %new) alwaysinline {
  %expected_ref = call i32 @encode(ptr addrspace(1) %expected)
  %new_ref = call i32 @encode(ptr addrspace(1) %new)
  %old_ref = call i32 @compare_exchange_i32(ptr addrspace(1) %slot, i32 %expected_ref, i32 %new_ref)
  call void @mark_card(ptr addrspace(1) %slot)
  %old = call ptr addrspace(1) @decode(i32 %old_ref)
  ret ptr addrspace(1) %old
}

define linkonce_odr ptr addrspace(1) @exchange_ref(ptr addrspace(1) %slot, ptr addrspace(1) %new) alwaysinline {
  %new_ref = call i32 @encode(ptr addrspace(1) %new)
  %old_ref = atomicrmw xchg ptr addrspace(1) %slot, i32 %new_ref seq_cst
  call void @mark_card(ptr addrspace(1) %slot)
  %old = call ptr addrspace(1) @decode(i32 %old_ref)
  ret ptr addrspace(1) %old
}

define linkonce_odr void @publish(ptr addrspace(1) %object) alwaysinline {
  fence release
  ret void
}

define linkonce_odr void @keep_alive(ptr addrspace(1) %object) alwaysinline {
  call void asm sideeffect "", "r"(ptr addrspace(1) %object) nounwind "gc-leaf-function"
  ret void
}

define linkonce_odr void @poll(i32 %site) alwaysinline {
  %requested = load volatile i32, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {POLL_REQUESTED} to ptr addrspace({THREAD_SPACE}))
  %is_clear = icmp eq i32 %requested, 0
  br i1 %is_clear, label %done, label %slow, !prof !0
slow:
  call preserve_nonecc void @compiled_poll() nounwind [ "deopt"(i32 %site) ]
  br label %done
done:
  ret void
}

; The thread's buffer is zeroed already. !fresh tells late.c that stores into the result need no barrier.
define linkonce_odr ptr addrspace(1) @allocate(i32 %class, i64 %size, i32 %site) alwaysinline {
  %top = load i64, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {ALLOCATION_TOP} to ptr addrspace({THREAD_SPACE}))
  %end = load i64, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {ALLOCATION_END} to ptr addrspace({THREAD_SPACE}))
  %next = add i64 %top, %size
  %fits = icmp ule i64 %next, %end
  br i1 %fits, label %fast, label %slow, !prof !0
fast:
  store i64 %next, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {ALLOCATION_TOP} to ptr addrspace({THREAD_SPACE}))
  %bumped = inttoptr i64 %top to ptr addrspace(1)
  store i32 %class, ptr addrspace(1) %bumped
  br label %done
slow:
  %allocated = call preserve_nonecc ptr addrspace(1) @compiled_new(i32 %class) [ "deopt"(i32 %site) ]
  br label %done
done:
  %object = phi ptr addrspace(1) [ %bumped, %fast ], [ %allocated, %slow ], !fresh !1
  fence release
  ret ptr addrspace(1) %object
}

; A negative length, taken as unsigned, fits in no buffer.
define linkonce_odr ptr addrspace(1) @allocate_array(i32 %class, i32 %length, i64 %base, i64 %shift, i32 %site) alwaysinline {
  %count = zext i32 %length to i64
  %bytes = shl i64 %count, %shift
  %padded_base = add i64 %base, 7
  %padded = add i64 %bytes, %padded_base
  %size = and i64 %padded, -8
  %top = load i64, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {ALLOCATION_TOP} to ptr addrspace({THREAD_SPACE}))
  %end = load i64, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {ALLOCATION_END} to ptr addrspace({THREAD_SPACE}))
  %next = add i64 %top, %size
  %fits = icmp ule i64 %next, %end
  br i1 %fits, label %fast, label %slow, !prof !0
fast:
  store i64 %next, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {ALLOCATION_TOP} to ptr addrspace({THREAD_SPACE}))
  %bumped = inttoptr i64 %top to ptr addrspace(1)
  store i32 %class, ptr addrspace(1) %bumped
  %length_slot = getelementptr i8, ptr addrspace(1) %bumped, i64 {ARRAY_LENGTH_OFFSET}
  store i32 %length, ptr addrspace(1) %length_slot
  br label %done
slow:
  %allocated = call preserve_nonecc ptr addrspace(1) @compiled_new_array(i32 %class, i32 %length) [ "deopt"(i32 %site) ]
  br label %done
done:
  %array = phi ptr addrspace(1) [ %bumped, %fast ], [ %allocated, %slow ], !fresh !1
  fence release
  ret ptr addrspace(1) %array
}

define internal i32 @load_status(ptr addrspace(1) %object) alwaysinline {
  %slot = getelementptr i8, ptr addrspace(1) %object, i64 {OBJECT_STATUS}
  %status = load atomic i32, ptr addrspace(1) %slot monotonic, align 4
  ret i32 %status
}

; Changes the lock bits of the object's status from one value to another, if they have it. One thread needs no atomics.
; With more, the slow path gets a turn at locking whenever the countdown is at zero.
define internal i1 @change_lock(ptr addrspace(1) %object, i32 %status, i32 %from, i32 %to) alwaysinline {
  %slot = getelementptr i8, ptr addrspace(1) %object, i64 {OBJECT_STATUS}
  %bits = and i32 %status, {STATUS_LOCK_MASK}
  %matches = icmp eq i32 %bits, %from
  br i1 %matches, label %change, label %refused, !prof !0
change:
  %difference = xor i32 %from, %to
  %changed = xor i32 %status, %difference
  %is_alone = call i1 @is_alone()
  br i1 %is_alone, label %plain, label %shared
plain:
  store i32 %changed, ptr addrspace(1) %slot
  ret i1 true
shared:
  %is_locking = icmp eq i32 %to, {STATUS_THIN}
  br i1 %is_locking, label %consider, label %atomic
consider:
  %countdown = load i32, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {BIAS_COUNTDOWN} to ptr addrspace({THREAD_SPACE}))
  %must_wait = icmp ne i32 %countdown, 0
  br i1 %must_wait, label %count, label %refused, !prof !0
count:
  %less = add i32 %countdown, -1
  store i32 %less, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {BIAS_COUNTDOWN} to ptr addrspace({THREAD_SPACE}))
  br label %atomic
atomic:
  %pair = cmpxchg ptr addrspace(1) %slot, i32 %status, i32 %changed seq_cst seq_cst
  %succeeded = extractvalue { i32, i1 } %pair, 1
  ret i1 %succeeded
refused:
  ret i1 false
}

define internal i1 @is_biased_here(i32 %status) alwaysinline {
  %bias = load volatile i32, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {BIAS} to ptr addrspace({THREAD_SPACE}))
  %ageless = or i32 %status, {STATUS_AGE_MASK}
  %matches = icmp eq i32 %ageless, %bias
  ret i1 %matches
}

; Pushes or pops a biased lock, as bias.c does. Only the thread itself gives `bias` a value other than zero.
define internal i1 @set_biased_count(i32 %count) alwaysinline {
  store atomic volatile i32 %count, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {LOCK_COUNT} to ptr addrspace({THREAD_SPACE})) release, align 4
  fence syncscope("singlethread") seq_cst
  %bias = load volatile i32, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {BIAS} to ptr addrspace({THREAD_SPACE}))
  %stands = icmp ne i32 %bias, 0
  br i1 %stands, label %done, label %raced, !prof !0
done:
  ret i1 true
raced:
  store i8 1, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {BIAS_RACED} to ptr addrspace({THREAD_SPACE}))
  ret i1 false
}

define linkonce_odr void @lock(ptr addrspace(1) %object, i32 %site) alwaysinline {
  %count = load i32, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {LOCK_COUNT} to ptr addrspace({THREAD_SPACE}))
  %has_room = icmp ult i32 %count, {LOCK_STACK_SIZE}
  br i1 %has_room, label %look, label %slow, !prof !0
look:
  %index = zext i32 %count to i64
  %top = getelementptr i32, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {LOCK_STACK} to ptr addrspace({THREAD_SPACE})), i64 %index
  %ref = call i32 @encode(ptr addrspace(1) %object)
  %more = add i32 %count, 1
  %status = call i32 @load_status(ptr addrspace(1) %object)
  %is_biased = call i1 @is_biased_here(i32 %status)
  br i1 %is_biased, label %biased, label %try
biased:
  store i32 %ref, ptr addrspace({THREAD_SPACE}) %top
  %entered = call i1 @set_biased_count(i32 %more)
  br i1 %entered, label %done, label %slow, !prof !0
try:
  %locked = call i1 @change_lock(ptr addrspace(1) %object, i32 %status, i32 {STATUS_UNLOCKED}, i32 {STATUS_THIN})
  br i1 %locked, label %push, label %slow, !prof !0
push:
  store i32 %ref, ptr addrspace({THREAD_SPACE}) %top
  store atomic i32 %more, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {LOCK_COUNT} to ptr addrspace({THREAD_SPACE})) release, align 4
  br label %done
slow:
  call preserve_nonecc void @compiled_monitor_enter(ptr addrspace(1) %object) [ "deopt"(i32 %site) ]
  br label %done
done:
  ret void
}

; The object must be on top of the lock stack, and a thin one not also just below.
define linkonce_odr void @unlock(ptr addrspace(1) %object, i32 %site) alwaysinline {
  %count = load i32, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {LOCK_COUNT} to ptr addrspace({THREAD_SPACE}))
  %ref = call i32 @encode(ptr addrspace(1) %object)
  %has_any = icmp ne i32 %count, 0
  br i1 %has_any, label %look, label %slow, !prof !0
look:
  %fewer = add i32 %count, -1
  %index = zext i32 %fewer to i64
  %top = getelementptr i32, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {LOCK_STACK} to ptr addrspace({THREAD_SPACE})), i64 %index
  %top_ref = load i32, ptr addrspace({THREAD_SPACE}) %top
  %is_top = icmp eq i32 %top_ref, %ref
  br i1 %is_top, label %on_top, label %slow, !prof !0
on_top:
  %status = call i32 @load_status(ptr addrspace(1) %object)
  %is_biased = call i1 @is_biased_here(i32 %status)
  br i1 %is_biased, label %biased, label %thin
biased:
  %left = call i1 @set_biased_count(i32 %fewer)
  br i1 %left, label %done, label %slow, !prof !0
thin:
  %is_only = icmp eq i32 %fewer, 0
  br i1 %is_only, label %try, label %look_below
look_below:
  %below = getelementptr i32, ptr addrspace({THREAD_SPACE}) %top, i64 -1
  %below_ref = load i32, ptr addrspace({THREAD_SPACE}) %below
  %differs = icmp ne i32 %below_ref, %ref
  br i1 %differs, label %try, label %slow, !prof !0
try:
  %unlocked = call i1 @change_lock(ptr addrspace(1) %object, i32 %status, i32 {STATUS_THIN}, i32 {STATUS_UNLOCKED})
  br i1 %unlocked, label %pop, label %slow, !prof !0
pop:
  store i32 %fewer, ptr addrspace({THREAD_SPACE}) inttoptr (i64 {LOCK_COUNT} to ptr addrspace({THREAD_SPACE}))
  br label %done
slow:
  call preserve_nonecc void @compiled_monitor_exit(ptr addrspace(1) %object) [ "deopt"(i32 %site) ]
  br label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 2000, i32 1}
!1 = !{}

// What assembly_test.cc cannot say in C++.

.intel_syntax noprefix
.text

// void StepThrough(out, a, b, function, uint64_t registers[6])
// Calls function(out, a, b) with the trap flag set, and with rbx, rbp and r12
// to r15 loaded from `registers`. Then it stores them there again.
.globl StepThrough, StepThroughResumes
StepThrough:
  .cfi_startproc
  .irp r, rbx, rbp, r12, r13, r14, r15, r8
  push \r
  .cfi_adjust_cfa_offset 8
  .endr
  .irp r, rbx, rbp, r12, r13, r14, r15
  mov \r, [r8]
  add r8, 8
  .endr
  pushfq
  or qword ptr [rsp], 0x100
  popfq
  call rcx
StepThroughResumes:
  pop r8
  .irp r, rbx, rbp, r12, r13, r14, r15
  mov [r8], \r
  add r8, 8
  .endr
  .irp r, r15, r14, r13, r12, rbp, rbx
  pop \r
  .endr
  ret
  .cfi_endproc

// Two planted faults.
.globl ClobbersARegister
ClobbersARegister:
  .cfi_startproc
  inc r13
  ret
  .cfi_endproc

.globl HidesASavedRegister
HidesASavedRegister:
  .cfi_startproc
  push rbx
  .cfi_adjust_cfa_offset 8
  inc rbx
  pop rbx
  .cfi_adjust_cfa_offset -8
  ret
  .cfi_endproc

.section .note.GNU-stack, "", %progbits

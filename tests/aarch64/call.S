// void CallKernel(out, a, b, function, uint64_t registers[12])
// Calls function(out, a, b) through a register, with x18 to x29 loaded from
// `registers`. Then it stores them there again.

.macro each operation, base
  .irp r, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
  \operation x\r, [\base, 8 * (\r - 18)]
  .endr
.endm

.text
.globl CallKernel, CallKernelResumes
CallKernel:
  .cfi_startproc
  sub sp, sp, 112
  .cfi_adjust_cfa_offset 112
  each str, sp
  stp x4, x30, [sp, 96]
  .cfi_rel_offset x30, 104
  each ldr, x4
  blr x3
CallKernelResumes:
  ldp x4, x30, [sp, 96]
  each str, x4
  each ldr, sp
  add sp, sp, 112
  ret
  .cfi_endproc

.section .note.GNU-stack, "", %progbits

// Kernels with one fault each, which the tests must find.

.macro function name, mark=1
.globl \name
\name:
  .cfi_startproc
  .if \mark
  bti c
  .endif
.endm

.macro return
  ret
  .cfi_endproc
.endm

.text

function ClobbersARegister
  add x23, x23, 1
return

function HidesASavedRegister
  str x19, [sp, -16]!
  .cfi_adjust_cfa_offset 16
  add x19, x19, 1
  ldr x19, [sp], 16
  .cfi_adjust_cfa_offset -16
return

function LacksItsMark, mark=0
  nop
return

// Both ways are equally long, so a count of instructions would not show it.
function BranchesOnItsOperand
  ldr x3, [x1]
  tbz x3, 0, 1f
  ret
1:
return

function IndexesByItsOperand
  ldr x3, [x1]
  and x3, x3, 8
  ldr x3, [x2, x3]
return

.section .note.GNU-stack, "", %progbits

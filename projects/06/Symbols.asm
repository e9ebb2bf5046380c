// Labels, variables and predefined symbols. It is for assembling, not for running.

(START)             // a label for address 0
    @first          // variables are numbered from 16, in the order of their first use
    @LATER          // a label that is used before it stands is not a variable
    @second
    @first
    @First          // letter case counts
    @R16            // not predefined, so a variable
    @sp
    @a.b_c$d:1      // all that a symbol may hold
    @M              // a symbol, although it is spelt like a register
	@START// a tab before, and no space after

(LATER)
(alias)             // two labels for one address, and one in lower case
    @alias
    @LATER
    D=M             // a comment may hold @5, (LABEL), = and ;

    @SP
    @LCL
    @ARG
    @THIS
    @THAT
    @SCREEN
    @KBD
    @R0
    @R1
    @R2
    @R3
    @R4
    @R5
    @R6
    @R7
    @R8
    @R9
    @R10
    @R11
    @R12
    @R13
    @R14
    @R15

    @END
(END)               // a label after the last instruction

// Keeps the screen black while a key is down, and white while none is.

    @color          // what the screen is filled with now
    M=0

(POLL)
    @KBD
    D=M
    @COMPARE
    D;JEQ
    D=-1

(COMPARE)           // D is the color that the screen should have
    @color
    D=D-M
    @POLL
    D;JEQ
    @color
    M=!M
    @KBD            // the screen ends just below the keyboard
    D=A
    @address
    M=D

(PAINT)
    @color
    D=M
    @address
    AM=M-1
    M=D
    D=A
    @SCREEN
    D=D-A
    @PAINT
    D;JGT
    @POLL
    0;JMP

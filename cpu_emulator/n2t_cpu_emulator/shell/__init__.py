"""JackShell: Jack is typed, compiled to machine code and run at once."""

"""Reading and linking .vm files, for the translator and the emulator alike."""

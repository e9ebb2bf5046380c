"""Compiles Jack to VM code, or to an XML parse tree."""

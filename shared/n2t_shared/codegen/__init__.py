"""One small integer IR, and its two printers: Python source and WebAssembly."""

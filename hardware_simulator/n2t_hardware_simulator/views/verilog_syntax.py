"""Names and numbers as Verilog writes them."""

import re

from n2t_hardware_simulator.hdl.chip import bit_mask

CLOCK, KEY, SCREEN_ADDRESS, SCREEN_WORD = _PORTS = ("clk", "keyboard_key", "screen_address", "screen_word")

# SystemVerilog's too, since many tools read every file as that.
_KEYWORDS = """
accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before begin bind
bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell chandle checker class clocking cmos
config const constraint context continue cover covergroup coverpoint cross deassign default defparam design
disable dist do edge else end endcase endchecker endclass endclocking endconfig endfunction endgenerate
endgroup endinterface endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable
endtask enum event eventually expect export extends extern final first_match for force foreach forever fork
forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins illegal_bins implements
implies import incdir include initial inout input inside instance int integer interconnect interface intersect
join join_any join_none large let liblist library local localparam logic longint macromodule matches medium
modport module nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output
package packed parameter pmos posedge primitive priority program property protected pull0 pull1 pulldown
pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime ref
reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually
s_nexttime s_until s_until_with scalared sequence shortint shortreal showcancelled signed small soft solve
specify specparam static string strong strong0 strong1 struct super supply0 supply1 sync_accept_on
sync_reject_on table tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0
tri1 triand trior trireg type typedef union unique unique0 unsigned until until_with untyped use uwire var
vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire with within wor wreal xnor xor
"""
# Icarus Verilog's net type, and SystemVerilog's built-in package and its classes, which Verilator reserves.
_TOOL_WORDS = ("wone", "std", "mailbox", "process", "semaphore")
_RESERVED = {*_KEYWORDS.split(), *_TOOL_WORDS, *_PORTS}


def identifier(name: str) -> str:
    """No two names become one: what is changed gets a '$', which no name in HDL has."""
    if name in _RESERVED:
        return f"{name}$"
    spelt = re.sub(r"[^\w$]", lambda match: f"${ord(match[0]):x}$", name, flags=re.ASCII)
    return f"_{spelt}$" if spelt[0] in "$0123456789" else spelt


def sized(name: str, width: int) -> str:
    return f"[{width - 1}:0] {name}" if width > 1 else name


def literal(number: int, width: int) -> str:
    return f"{width}'{'h' if width > 1 else 'b'}{number & bit_mask(width):x}"

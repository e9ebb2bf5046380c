"""A VM translator as a student writes one, in which a mistake can be planted."""

from support.tools import write_files

PUSH_D = "@SP A=M M=D @SP M=M+1"
POP_D = "@SP AM=M-1 D=M"
POINTERS = {"local": "LCL", "argument": "ARG", "this": "THIS", "that": "THAT"}
COMPARE = POP_D + " A=A-1 D=M-D M=-1 @{label} D;%s @SP A=M-1 M=0 ({label})"
SAVED = " ".join(f"@{pointer} D=M {PUSH_D}" for pointer in POINTERS.values())
RESTORED = " ".join(f"@R13 AM=M-1 D=M @{pointer} M=D" for pointer in reversed(POINTERS.values()))
TEMPLATES = {
    "add": f"{POP_D} A=A-1 M=D+M",
    "sub": f"{POP_D} A=A-1 M=M-D",
    "and": f"{POP_D} A=A-1 M=D&M",
    "or": f"{POP_D} A=A-1 M=D|M",
    "neg": "@SP A=M-1 M=-M",
    "not": "@SP A=M-1 M=!M",
    "eq": COMPARE % "JEQ",
    "gt": COMPARE % "JGT",
    "lt": COMPARE % "JLT",
    "constant": "@{number} D=A " + PUSH_D,
    "push": "{address} A=D D=M " + PUSH_D,
    "pop": "{address} @R13 M=D " + POP_D + " @R13 A=M M=D",
    "static": "@{file}.{number} D=A",
    "pointer": "@3 D=A",
    "temp": "@5 D=A",
    "label": "({function}${name})",
    "goto": "@{function}${name} 0;JMP",
    "if-goto": POP_D + " @{function}${name} D;JNE",
    "function": "({name}) {zeros}",
    "call": f"@{{label}} D=A {PUSH_D} {SAVED} @SP D=M @LCL M=D @5 D=D-A @{{number}} D=D-A @ARG M=D "
    "@{name} 0;JMP ({label})",
    "return": f"@LCL D=M @R13 M=D @5 A=D-A D=M @R14 M=D {POP_D} @ARG A=M M=D D=A+1 @SP M=D {RESTORED} "
    "@R14 A=M 0;JMP",
}

RECURSION = {
    "Sys": """function Sys.init 0, push constant 3000, pop pointer 1, push constant 5, call Main.sum 1
        pop static 0, push constant 2, call Main.store 1, pop temp 0, label END, goto END""",
    "Main": """function Main.sum 1, push argument 0, push constant 1, lt, if-goto NONE
        push argument 0, push constant 1, sub, call Main.sum 1, pop local 0
        push local 0, push argument 0, add, return
        label NONE, push constant 0, return
        function Main.store 0, label AGAIN, push argument 0, neg, pop that 4
        push static 0, push constant 1, add, pop static 0, push constant 4000, pop pointer 1
        push argument 0, push constant 1, sub, pop argument 0, push argument 0, if-goto AGAIN
        push constant 0, return""",
}


def translated(folder, files, **mistakes):
    """Write {class: commands between commas} as .vm files, and their translation as Program.asm."""
    templates = TEMPLATES | mistakes
    files = {name: [c.strip() for c in text.replace("\n", ",").split(",")] for name, text in files.items()}
    code = []
    if "Sys" in files:
        code = ["@256 D=A @SP M=D", templates["call"].format(label="BOOTED", name="Sys.init", number=0)]
    function = ""
    for file, commands in files.items():
        for command in commands:
            op, name, number = [*command.split(), "", ""][:3]
            function = name if op == "function" else function
            fields = {"file": file, "function": function, "name": name, "number": number}
            address = ""
            if name in ("pointer", "temp"):
                address = f"{templates[name]} @{number} D=D+A"
            elif name in POINTERS:
                address = f"@{POINTERS[name]} D=M @{number} D=D+A"
            elif name == "static":
                address = templates["static"].format(**fields)
            zeros = f"D=0 {PUSH_D} " * int(number or 0) * (op == "function")
            template = templates[name if name == "constant" else op]
            code.append(template.format(**fields, label=f"L{len(code)}", address=address, zeros=zeros))
    texts = {f"{name}.vm": "\n".join(commands) for name, commands in files.items()}
    return write_files(folder, texts | {"Program.asm": "\n".join(" ".join(code).split())}) / "Program.asm"

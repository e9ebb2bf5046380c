"""Plain interpreters, written from the book and sharing nothing with the emulators, to hold those against."""

LAST_ADDRESS = 24576


def signed(word):
    return word - 65536 if word & 0x8000 else word


class Fault(Exception):
    pass


class HackInterpreter:
    def __init__(self, rom):
        self.rom = list(rom)
        self.ram = [0] * (LAST_ADDRESS + 1)
        self.a = self.d = self.pc = self.time = 0

    def run(self, cycles):
        rom, ram = self.rom, self.ram
        for _ in range(cycles):
            if self.pc >= len(rom):
                self.pc = min(self.pc + 1, max(self.pc, 32767))
            elif (word := rom[self.pc]) < 0x8000:
                self.a = word
                self.pc += 1
            else:
                if self.a > LAST_ADDRESS and (word & 8 or word & 0x1200 == 0x1000):
                    raise Fault
                x = 0 if word & 0x800 else self.d
                x = ~x if word & 0x400 else x
                y = 0 if word & 0x200 else ram[self.a] if word & 0x1000 else self.a
                y = ~y if word & 0x100 else y
                out = x + y if word & 0x80 else x & y
                out = (~out if word & 0x40 else out) & 0xFFFF
                jumps = word & (4 if out & 0x8000 else 1 if out else 2)
                if jumps and self.a > 32767:
                    raise Fault
                self.pc = self.a if jumps else self.pc + 1
                if word & 8:
                    ram[self.a] = out
                if word & 16:
                    self.d = out
                if word & 32:
                    self.a = out
            self.time += 1


BINARY = {
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "and": lambda x, y: x & y,
    "or": lambda x, y: x | y,
    "eq": lambda x, y: -(x == y),
    "gt": lambda x, y: -(signed(x) > signed(y)),
    "lt": lambda x, y: -(signed(x) < signed(y)),
}


class VMInterpreter:
    """Runs well-behaved programs from Sys.init. `files` are the texts of the .vm files, in order."""

    def __init__(self, files):
        self.code, self.targets = [], {}
        statics = 16
        for text in files:
            lines = [words for line in text.splitlines() if (words := line.split("//")[0].split())]
            function = ""
            for op, name, number, *_ in ([*words, "0", "0"] for words in lines):
                if op == "function":
                    function = name
                    self.targets[name] = len(self.code)
                elif op == "label":
                    self.targets[function, name] = len(self.code)
                self.code.append((op, name, int(number), function, statics))
            statics += 1 + max((int(words[2]) for words in lines if words[1:2] == ["static"]), default=-1)
        self.ram = [0] * (LAST_ADDRESS + 1)
        self.ram[:3] = 261, 261, 256
        self.ram[256] = len(self.code)
        self.pc = self.targets["Sys.init"]

    def push(self, value):
        self.ram[self.ram[0]] = value & 0xFFFF
        self.ram[0] += 1

    def pop(self):
        self.ram[0] -= 1
        return self.ram[self.ram[0]]

    def address(self, segment, index, statics):
        ram = self.ram
        bases = {"local": ram[1], "argument": ram[2], "this": ram[3], "that": ram[4]}
        return ({"static": statics, "temp": 5, "pointer": 3, **bases}[segment] + index) & 0xFFFF

    def run(self, steps):
        ram = self.ram
        while steps and self.pc < len(self.code):
            op, name, number, function, statics = self.code[self.pc]
            self.pc += 1
            steps -= op != "label"
            if op == "push":
                self.push(number if name == "constant" else ram[self.address(name, number, statics)])
            elif op == "pop":
                address = self.address(name, number, statics)
                ram[address] = self.pop()
            elif op in BINARY:
                y = self.pop()
                self.push(BINARY[op](self.pop(), y))
            elif op in ("neg", "not"):
                self.push(-self.pop() - (op == "not"))
            elif op == "goto" or (op == "if-goto" and self.pop()):
                self.pc = self.targets[function, name]
            elif op == "function":
                for _ in range(number):
                    self.push(0)
            elif op == "call":
                for value in (self.pc, *ram[1:5]):
                    self.push(value)
                ram[1], ram[2] = ram[0], ram[0] - 5 - number
                self.pc = self.targets[name]
            elif op == "return":
                frame = ram[13] = ram[1]
                self.pc = ram[14] = ram[frame - 5]
                ram[ram[2]] = self.pop()
                ram[0] = ram[2] + 1
                ram[1:5] = ram[frame - 4 : frame]

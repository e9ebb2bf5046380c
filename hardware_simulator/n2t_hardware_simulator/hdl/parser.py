"""Parses HDL: whatever the Java tool or the web IDE takes. A faulty part costs only its own statement."""

from n2t_hardware_simulator.hdl.hints import OPERATOR_HINTS, is_number
from n2t_hardware_simulator.hdl.nodes import WIDEST_BUS, Bus, Declaration, Definition, Name, PartStatement
from n2t_hardware_simulator.hdl.tokenizer import END, is_name, tokenize
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.source import Source, Span

_SECTIONS = ("IN", "OUT", "PARTS", "BUILTIN", "CLOCKED")
_CONNECTION_HINT = "a connection reads pin=wire, as in And(a=x, b=y, out=z);"


def parse(source: Source, report: Report) -> Definition | None:
    """None if not even the chip's pins can be told."""
    errors = report.error_count
    parser = _Parser(source, report)
    return parser.chip() if report.error_count == errors else None


class _Parser:
    def __init__(self, source: Source, report: Report) -> None:
        self.source = source
        self.report = report
        self.texts, self.starts = tokenize(source, report)
        self.at = 0
        self.pins_known = True
        self.unparsed: set[str] = set()

    def chip(self) -> Definition | None:
        """chip: 'CHIP' name '{' ('IN' pins)? ('OUT' pins)? body ('CLOCKED' names)? '}'"""
        name = self._heading()
        if name is None:
            return None
        inputs, outputs = self._pins("IN"), self._pins("OUT")
        if self.texts[self.at] == "IN":
            self.report.error("a chip has one IN list, and it comes before OUT", self._span())
            inputs += self._pins("IN")
        if self.texts[self.at] == "OUT":
            self.report.error("a chip has one OUT list", self._span(), "put commas between its pins")
            outputs += self._pins("OUT")
        builtin, parts, clocked = None, [], []
        try:
            if self._keyword("BUILTIN"):
                builtin = name if self.texts[self.at] == ";" else self._name("a built-in chip's name")
                self._end_statement()
            else:
                parts = self._parts()
            clocked = self._clocked()
            self._closing()
        except SourceError as error:
            self.report.extend(error.diagnostics)
            self.unparsed.update(self.texts[self.at :])
        if not self.pins_known:
            return None
        return Definition(name, inputs, outputs, parts, builtin, clocked, self.unparsed)

    def _heading(self) -> Name | None:
        try:
            if not self._keyword("CHIP"):
                raise self._unexpected("'CHIP'", f"a chip begins: CHIP {self.source.stem} {{")
            name = self._name("the chip's name")
        except SourceError as error:
            self.report.extend(error.diagnostics)
            return None
        if not self._accept("{"):
            self.report.extend(self._missing("{").diagnostics)
            if self.texts[self.at] not in _SECTIONS:
                return None
        return name

    def _pins(self, keyword: str) -> list[Declaration]:
        """pins: (name ('[' width ']')? ','?)* ';'"""
        pins: list[Declaration] = []
        if not self._keyword(keyword):
            return pins
        try:
            while self.texts[self.at] != ";" and not self._at_section():
                pins.append(self._declaration())
                if not self._accept(",") and is_name(self.texts[self.at]) and not self._at_section():
                    self.report.extend(self._missing(",").diagnostics)
            self._end_statement()
        except SourceError as error:
            self.report.extend(error.diagnostics)
            self.pins_known = False
            while self.texts[self.at] != END and not self._at_section():
                self.at += 1
        return pins

    def _declaration(self) -> Declaration:
        name, span = self._name("a pin's name")
        if not self._accept("["):
            return Declaration(name, 1, span)
        width = self._number("the bus's width")
        self._expect("]", "a bus is declared with its width, as in a[16]")
        span = span.through(self._span(-1))
        if not 1 <= width <= WIDEST_BUS:
            raise SourceError(f"a bus has 1 to {WIDEST_BUS} bits, not {width}", span)
        return Declaration(name, width, span)

    def _parts(self) -> list[PartStatement]:
        """body: 'PARTS' ':' part*"""
        if self.texts[self.at].upper() == "PARTS:":
            self.report.error("'PARTS:' is written in capitals", self._span())
            self.at += 1
        elif not self._keyword("PARTS"):
            error = self._unexpected("'PARTS:'", "after IN and OUT comes PARTS:, and then the parts")
            if not self._at_part():
                self.pins_known = False
                raise error
            self.report.extend(error.diagnostics)
        elif not self._accept(":"):
            self.report.extend(self._missing(":").diagnostics)
            self._accept(";")
        parts = []
        while self.texts[self.at] not in ("}", END) and not self._at_section():
            first = self.at
            try:
                parts.append(self._part())
            except SourceError as error:
                self.report.extend(error.diagnostics)
                self._skip_part(first)
        return parts

    def _part(self) -> PartStatement:
        """part: name '(' bus '=' wire (',' bus '=' wire)* ','? ')' ';'"""
        name = self._name("a part's name")
        self._expect("(", _CONNECTION_HINT)
        connections = []
        while True:
            pin = self._bus("the name of one of the part's pins")
            self._expect("=", _CONNECTION_HINT)
            connections.append((pin, self._wire()))
            comma = self._accept(",")
            if self._accept(")"):
                break
            if not comma:
                ended = self.texts[self.at] in (";", "}", END) or self._at_part()
                if not ended and not is_name(self.texts[self.at]):
                    raise self._unexpected("',' or ')'", OPERATOR_HINTS.get(self.texts[self.at]))
                raise self._missing(")" if ended else ",")
        self._end_statement()
        return PartStatement(name, connections)

    def _wire(self) -> Bus:
        """wire: bus | '-'? number. A number is refused later, when its pin's width is known."""
        count = 2 if self.texts[self.at] == "-" else 1
        text = "".join(self.texts[self.at : self.at + count])
        if is_name(text) or not is_number(text):
            return self._bus("a pin's name, true or false")
        self.at += count
        return Bus(text, None, self._span(-count).through(self._span(-1)))

    def _bus(self, wanted: str) -> Bus:
        """bus: name ('[' first ('..' last)? ']')?"""
        name, span = self._name(wanted)
        if not self._accept("["):
            return Bus(name, None, span)
        first = self._number("a bit's number")
        last = self._number("a bit's number") if self._accept("..") else first
        self._expect("]", "bits are named as in a[3] or a[0..7]")
        return Bus(name, (first, last), span.through(self._span(-1)))

    def _clocked(self) -> list[Name]:
        """names: (name ','?)* ';'"""
        names = []
        if self._accept("CLOCKED"):
            while not self._accept(";"):
                names.append(self._name("a pin's name or ';'"))
                self._accept(",")
        return names

    def _closing(self) -> None:
        if self.texts[self.at] == END:
            raise self._missing("}")
        self._expect("}")
        if self.texts[self.at] != END:
            raise self._unexpected("the end of the file", "a file holds one chip, which the '}' above ends")

    def _skip_part(self, first: int) -> None:
        self.at = max(self.at, first + 1)
        while self.texts[self.at] != END and self.texts[self.at : self.at + 2] != ["}", END]:
            if self._at_part() and (self.texts[self.at - 1] in ";)" or self._starts_line()):
                break
            self.at += 1
        self.unparsed.update(self.texts[first : self.at])

    def _end_statement(self) -> None:
        if not self._accept(";"):
            self.report.extend(self._missing(";").diagnostics)
            self._accept(",")

    def _at_part(self) -> bool:
        return is_name(self.texts[self.at]) and self.texts[self.at + 1] == "("

    def _at_section(self) -> bool:
        """Keywords are not reserved: what follows tells OUT the list from OUT the pin."""
        text = self.texts[self.at]
        if text == "BUILTIN":
            return self.texts[self.at + 1] != "("
        return text in _SECTIONS and self.texts[self.at + 1] not in (",", ";", "[", "(")

    def _starts_line(self) -> bool:
        return "\n" in self.source.text[self.starts[self.at - 1] : self.starts[self.at]]

    def _keyword(self, keyword: str) -> bool:
        text = self.texts[self.at]
        if text.upper() != keyword:
            return False
        if text != keyword:
            self.report.error(f"'{keyword}' is written in capitals", self._span())
        self.at += 1
        return True

    def _name(self, wanted: str) -> Name:
        text = self.texts[self.at]
        if not is_name(text):
            hint = OPERATOR_HINTS.get(text) if self.texts[self.at - 1] == "=" else None
            raise self._unexpected(
                wanted, hint or ("a name begins with a letter" if text.isalnum() else None)
            )
        name = Name(text, self._span())
        self.at += 1
        return name

    def _number(self, wanted: str) -> int:
        text = self.texts[self.at]
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise self._unexpected(wanted)
        self.at += 1
        return int(text)

    def _accept(self, text: str) -> bool:
        found = self.texts[self.at] == text
        self.at += found
        return found

    def _expect(self, symbol: str, hint: str | None = None) -> None:
        if not self._accept(symbol):
            raise self._unexpected(f"'{symbol}'", hint)

    def _missing(self, symbol: str) -> SourceError:
        """The fault lies after the last token, which may be lines above the next."""
        if not self.texts[self.at].isascii() and not is_name(self.texts[self.at]):
            self.at += 1  # most likely the symbol itself, in its full-width form
            return SourceError(f"expected '{symbol}', not '{self.texts[self.at - 1]}'", self._span(-1))
        last = self._span(-1)
        return SourceError(f"missing '{symbol}' after '{last.text}'", last._replace(start=last.end))

    def _unexpected(self, wanted: str, hint: str | None = None) -> SourceError:
        text = self.texts[self.at]
        found = f"not '{text}'" if text else "but the file ends"
        return SourceError(f"expected {wanted}, {found}", self._span(), hint)

    def _span(self, ahead: int = 0) -> Span:
        start = self.starts[self.at + ahead]
        return Span(self.source, start, start + len(self.texts[self.at + ahead]))

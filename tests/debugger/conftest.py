import pytest

from debugger.sessions import build

MAIN = """\
class Main {
    static int calls;
    function void main() {
        var Node list;
        var String word;
        var boolean done;
        var char letter;
        let word = "two words";
        let list = Node.new(1, Node.new(2, null));
        let letter = 65;
        let done = Main.fib(6) = 8;
        do list.add(10);
        do Main.spin(300);
        do word.dispose();
        do Output.printInt(list.sum());
        return;
    }
    function int fib(int n) {
        let calls = calls + 1;
        if (n < 2) {
            return n;
        }
        return Main.fib(n - 1) + Main.fib(n - 2);
    }
    function void spin(int count) {
        var int i, same;
        while (i < count) {
            let same = 0;
            let i = i + 1;
        }
        return;
    }
}
"""
NODE = """\
class Node {
    field int value;
    field Node next;
    constructor Node new(int aValue, Node aNext) {
        let value = aValue;
        let next = aNext;
        return this;
    }
    method void add(int amount) {
        let value = value + amount;
        if (~(next = null)) {
            do next.add(amount + 1);
        }
        return;
    }
    method int sum() {
        if (next = null) {
            return value;
        }
        return value + next.sum();
    }
}
"""


@pytest.fixture(scope="session")
def lists(tmp_path_factory):
    """The program above, as what each emulator runs: {tool: path}."""
    return build(tmp_path_factory.mktemp("Lists"), {"Main": MAIN, "Node": NODE})


@pytest.fixture(scope="session")
def optimised_lists(tmp_path_factory):
    return build(tmp_path_factory.mktemp("Optimised"), {"Main": MAIN, "Node": NODE}, "-O")["CPUEmulator"]


@pytest.fixture(params=["VMEmulator", "CPUEmulator"])
def tool(request):
    return request.param

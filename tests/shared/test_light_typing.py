"""Our NamedTuple must do at run time what a type checker, which sees Python's, believes of it."""

import pickle
import typing

import pytest

from n2t_shared import light_typing
from n2t_shared.simulation.simulator import Word


@pytest.fixture(params=[light_typing.NamedTuple, typing.NamedTuple], ids=["ours", "Python's"])
def pin(request):
    class Pin(request.param):
        name: str
        width: int = 1
        source: "Pin | None" = None

        @property
        def is_bus(self):
            return self.width > 1

    return Pin


def test_fields_are_given_by_position_by_name_or_by_default(pin):
    assert pin("a") == ("a", 1, None)
    assert pin(width=16, name="a") == ("a", 16, None)
    assert (pin("a", 16).name, pin("a", 16).width, pin("a", 16).is_bus) == ("a", 16, True)


@pytest.mark.parametrize(("values", "named"), [((), {}), (("a", 1, None, 2), {}), (("a",), {"size": 1})])
def test_wrong_fields_are_refused(pin, values, named):
    with pytest.raises(TypeError):
        pin(*values, **named)


@pytest.mark.parametrize("name", ["width", "other"])
def test_nothing_can_be_set(pin, name):
    with pytest.raises(AttributeError):
        setattr(pin("a"), name, 2)


def test_a_copy_can_differ_in_a_field(pin):
    wide = pin("a")._replace(width=16)

    assert repr(wide) == "Pin(name='a', width=16, source=None)"
    assert wide._asdict() == dict(zip(pin._fields, wide, strict=True))
    with pytest.raises((TypeError, ValueError)):
        wide._replace(size=1)


def test_a_pattern_matches_by_class_and_position(pin):
    match pin("a", 16):
        case Word():
            found = None
        case pin(name, width):
            found = name, width

    assert found == ("a", 16)


def test_a_tuple_can_go_to_a_worker_process():
    assert repr(pickle.loads(pickle.dumps(Word("a", None)))) == "Word(text='a', span=None)"

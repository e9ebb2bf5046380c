def test_keys_reach_an_entry_that_first_waits_for_a_release(user):
    user.types("function int ask() { while (Keyboard.keyPressed() > 0) {} return Keyboard.readChar(); }")

    assert user.types(":keys K,Y\nask() + ask()") == [str(75 + 89)]


def test_a_single_read_gets_its_key(user):
    assert user.types(":keys 200\nKeyboard.keyPressed() + 0") == ["200"]

from condorlint.condor.knobs import knob, knob_names
from condorlint.condor.secrets.finding import secrets_in_value
from condorlint.condor.secrets.names import Secrecy, secrecy_of


def test_none_of_htcondors_own_knobs_and_defaults_is_hidden():
    assert [name for name in knob_names() if secrecy_of(name) is not Secrecy.NONE] == []
    defaults = (
        (name, text) for name in knob_names() for text in (knob(name).default, knob(name).windows_default)
    )
    assert [name for name, text in defaults if text and secrets_in_value(name, text)] == []

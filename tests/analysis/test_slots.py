from condorlint.analysis.slots import slot_names
from tests.rig.example_pool import example_snapshot


def test_a_count_from_a_macro_gives_the_same_slots_as_a_number(tmp_path):
    counts = {"ep1": "4", "ep2": "$(N)", "ep3": "$(DETECTED_CPUS)"}
    hosts = {name: f"N = 4\nSLOT_TYPE_1 = cpus=1\nNUM_SLOTS_TYPE_1 = {n}\n" for name, n in counts.items()}
    number, macro, detected = map(slot_names, example_snapshot({"hosts": hosts}, tmp_path).hosts)
    assert number == macro == ["slot1", "slot2", "slot3", "slot4"]
    assert detected == ["slot1"]

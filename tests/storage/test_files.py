import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from helpers import require_matio

import nnclone as nn
from nnclone.storage.conversion import to_matlab_form
from nnclone.storage.files import write_variables
from nnclone.storage.networks import serialize_network
from nnclone.storage.reader import UnreadableObject, read_variables

X = np.array([[0, 1, 2, 3, 4, 5, 6, 7.0], [5] * 8, [1, 4, 1, 5, 9, 2, 6, 5]])
T = np.array([[0, 1, 1, 0, 1, 0, 0, 1.0]])


def create_trained_network():
    net = nn.fitnet(2)
    net.trainParam.epochs, net.name, net.userdata = 3, "Сеть 网络", {"note": "x"}
    net.divideFcn = "divideind"
    net.divideParam.trainInd, net.divideParam.valInd = range(6), [6, 7]
    return nn.train(net, X, T)


def to_comparable(x):
    if isinstance(x, nn.Network):
        return to_comparable(serialize_network(x))
    if isinstance(x, dict):
        return {name: to_comparable(item) for name, item in x.items()}
    if isinstance(x, np.ndarray) and x.dtype == object:
        return [to_comparable(item) for item in x.flat]
    return [] if not np.size(x) else x


def save_and_load(value):
    nn.save("x.mat", x=value)
    return nn.load("x.mat")["x"]


def write_modified_network(modify):
    """Write x.mat with the variable p and a network that `modify` alters; return its name."""
    fields = serialize_network(create_trained_network())
    modify(fields)
    write_variables(Path("x.mat"), {"net": fields, "p": X})
    return "x.mat"


NETWORKS = {
    "trained": create_trained_network,
    "empty": nn.Network,
    "unconfigured": lambda: nn.patternnet([3, 2]),
    "classic": lambda: nn.newcf([[0, 7], [5, 5], [0, 9]], [3, 1], None, "traingdx"),
    "processed": lambda: nn.newff(X, T, 2, IPF=["fixunknowns", "mapstd", "processpca"]),
}


@pytest.mark.parametrize("family", NETWORKS)
def test_every_property_round_trips(family):
    net = NETWORKS[family]()
    np.testing.assert_equal(to_comparable(save_and_load(net)), to_comparable(net))


@pytest.mark.parametrize(
    "create_network", [create_trained_network, lambda: nn.fitnet(2), lambda: nn.newff(X, T, 2)]
)
def test_loaded_network_trains_like_original(create_network):
    net, weights = create_network(), []
    for candidate in (net, save_and_load(net)):
        nn.rng(1)
        candidate.input.processParams[-1].ymin = 0
        weights.append(nn.getwb(nn.train(candidate, X, T)))
    assert np.array_equal(*weights)


def test_record_round_trips_with_one_based_file_indices():
    tr = create_trained_network().tr
    loaded_record = save_and_load(tr)
    np.testing.assert_equal(
        to_comparable(to_matlab_form(loaded_record)), to_comparable(to_matlab_form(tr))
    )
    assert (
        loaded_record.valInd.tolist() == [6, 7]
        and loaded_record.perf.ndim == 1
        and loaded_record.states == tr.states
    )
    assert scipy.io.loadmat("x.mat", simplify_cells=True)["x"]["valInd"].tolist() == [7, 8]


@pytest.mark.parametrize(
    "value",
    [2.5, True, "", "ü 中", X, X > 2, X + 1j, X.astype("u1"), X.astype("f4"), np.ones((2, 3, 4))]
    + [np.empty((0, 3)), np.array([[1, 2**60]]), np.array([list("ab "), list("cde")])],
    ids=repr,
)
def test_plain_values_round_trip(value):
    np.testing.assert_array_equal(save_and_load(value), value, strict=True)
    np.testing.assert_array_equal(save_and_load({"a": {"b": value}}).a.b, value, strict=True)


def test_lists_become_matrices_or_cells():
    assert save_and_load([[1, 2], [3, 4]]).tolist() == [[1, 2], [3, 4]]
    assert save_and_load(np.array(["ab", "c"])).tolist() == [["ab", "c"]]
    assert save_and_load(np.array(["a", "b"])).ravel().tolist() == ["a", "b"]
    assert dict(save_and_load({})) == {}
    net = create_trained_network()
    assert np.array_equal(save_and_load([net, "best"])[0, 0](X), net(X))
    assert np.array_equal(nn.cell2mat(net(save_and_load(nn.con2seq(X)))), net(X))
    assert np.array_equal(save_and_load(net.IW)[0, 0], net.IW[1, 1])


def test_processing_settings_round_trip():
    y, settings = nn.removeconstantrows(X)
    assert np.array_equal(nn.removeconstantrows("reverse", y, save_and_load(settings)), X)


def test_load_preserves_name_case_and_adds_suffix():
    nn.save("both", p=1, P=2, file=3)
    assert dict(nn.load("both")) == dict(nn.load("both.mat")) == {"p": 1, "P": 2, "file": 3}
    with pytest.raises(LookupError, match="no variable 'files'.*'file'"):
        nn.load("both", "files")


def test_load_reads_layout_1():
    net = nn.load(Path(__file__).with_name("version1.mat")).net
    assert net.name == "Сеть 网络" and net.tr.valInd.tolist() == [6, 7]
    assert net.input.processFcns == ["removeconstantrows", "mapminmax"]
    assert net(X[:, 2]) == pytest.approx(0.6987880156958182, rel=1e-12)
    assert nn.revert(net)(X[:, 2]) == pytest.approx(0.18796556523251096, rel=1e-12)


@pytest.mark.skipif(not shutil.which("octave"), reason="Octave is not installed")
def test_network_round_trips_through_octave():
    net = create_trained_network()
    net.name = "Mine"
    nn.save("x.mat", net=net)
    script = "load x.mat; w = net.IW{1,1}; f = net.layers{1}.transferFcn; save -v7 y.mat"
    subprocess.run(["octave", "--norc", "--quiet", "--eval", script], check=True, timeout=120)
    reloaded_variables = nn.load("y.mat")
    assert np.array_equal(reloaded_variables.w, net.IW[1, 1]) and reloaded_variables.f == "tansig"
    assert (
        np.array_equal(reloaded_variables.net(X), net(X))
        and reloaded_variables.net.name == net.name
    )


@pytest.mark.parametrize(
    ("modify", "message"),
    [
        (lambda net: net.update(nnclone_network=2.0), "version 2.*newer nnclone"),
        (lambda net: net.update(trainFcn="!rm x"), "training function '!rm x'"),
        (lambda net: net["layers"][0, 0].update(transferFcn="a.b"), r"layers\{1\}.*'a.b'"),
        (lambda net: net["inputs"][0, 0].update(processFcns="a.b"), r"inputs\{1\}.*'a.b'"),
        (lambda net: net["inputs"][0, 0]["processSettings"][0, 1].update(gain=X), "inputs"),
        (lambda net: net["outputs"][0, 1]["processSettings"][0, 0].clear(), "outputs"),
        (lambda net: net["layers"][0, 0].update(size=5.0), "require 21 weights, but it has 9"),
        (lambda net: net["layers"][0, 0].update(size=5e7), "limit"),
        (lambda net: net.update(numLayers=1e9), "limit"),
        (lambda net: net.pop("IW"), "'IW' is missing"),
    ],
)
def test_load_rejects_only_the_invalid_network(modify, message):
    file = write_modified_network(modify)
    with pytest.raises(ValueError, match=message + r".*load\('x.mat', 'p'\)"):
        nn.load(file)
    assert np.array_equal(nn.load(file, "p").p, X)


def test_load_defaults_out_of_range_parameter():
    with pytest.warns(UserWarning, match="trainParam.mu has its default"):
        net = nn.load(write_modified_network(lambda net: net["trainParam"].update(mu=-1.0))).net
    assert net.trainParam.mu == 0.001 and net.trainParam.epochs == 3


def test_load_accepts_nan_weights():
    net = nn.load(write_modified_network(lambda net: net["b"].__setitem__((1, 0), np.nan))).net
    assert np.isnan(net(X)).all() and np.isfinite(nn.revert(net)(X)).all()


def test_unsupported_object_loads_as_placeholder():
    fields = np.array([[(1.0,)]], [("a", object)])
    scipy.io.savemat("x.mat", {"x": scipy.io.matlab.MatlabObject(fields, "inline")})
    assert read_variables("x.mat") == {"x": UnreadableObject("inline")}


@pytest.mark.filterwarnings("ignore:.* has its default")  # if the corrupt byte is in a parameter
def test_load_handles_random_corruption():
    nn.save("x.mat", net=create_trained_network())
    compressed_data, generator = Path("x.mat").read_bytes(), np.random.default_rng(0)
    uncompressed_data = compressed_data[:128] + zlib.decompress(
        compressed_data[136:]
    )  # uncompressed data has no checksum
    for length in (0, 60, 130, len(uncompressed_data) // 2, len(uncompressed_data) - 9):
        Path("x.mat").write_bytes(uncompressed_data[:length])
        with pytest.raises(ValueError, match="x.mat is corrupt"):
            nn.load("x.mat")
    rejection_count = 0
    for offset in generator.integers(128, len(uncompressed_data), 150):
        Path("x.mat").write_bytes(
            uncompressed_data[:offset] + generator.bytes(1) + uncompressed_data[offset + 1 :]
        )
        try:
            nn.load("x.mat")
        except ValueError as error:
            rejection_count += "x.mat" in str(error)
    assert rejection_count > 30


def test_load_rejects_oversized_array_header():
    scipy.io.savemat("x.mat", {"x": np.ones((3, 5))})
    data = Path("x.mat").read_bytes().replace(struct.pack("2i", 3, 5), struct.pack("2i", 2**30, 99))
    Path("x.mat").write_bytes(data)
    with pytest.raises(ValueError, match="contents do not match its header"):
        nn.load("x.mat")


def test_load_reads_and_validates_version_4():
    scipy.io.savemat("x.mat", {"p": X, "s": "text"}, format="4")
    variables, data = nn.load("x.mat"), Path("x.mat").read_bytes()
    assert np.array_equal(variables.p, X) and variables.s == "text"
    for corrupt_data in (data[:40], data[:4] + struct.pack("2i", 2**30, 2**30) + data[12:]):
        Path("x.mat").write_bytes(corrupt_data)
        with pytest.raises(ValueError, match="corrupt"):
            nn.load("x.mat")


def test_load_identifies_text_file():
    Path("x.mat").write_text("<!DOCTYPE html>" + "<p>Not found</p>" * 20)
    with pytest.raises(ValueError, match="it is text.*DOCTYPE"):
        nn.load("x.mat")


def test_save_accepts_unicode_paths_and_text():
    Path("данные").mkdir()
    nn.save("данные/网络", label="网络 ё")
    assert nn.load("данные/网络.mat").label == "网络 ё"


def test_save_reports_full_disk_and_preserves_file(monkeypatch):
    nn.save("x.mat", x=1)

    def raise_disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", raise_disk_full)
    with pytest.raises(OSError, match="No space left.*x.mat"):
        nn.save("x.mat", x=2)
    assert nn.load("x.mat").x == 1 and [path.name for path in Path().iterdir()] == ["x.mat"]


def test_failed_save_preserves_existing_file(monkeypatch):
    nn.save("x.mat", x=1)
    cyclic_list = []
    cyclic_list.append(cyclic_list)
    for variables, message in [
        ({"x": {"f": print}}, "x.f"),
        ({"_x": 1}, "'_x' cannot be a name"),
        ({"x": cyclic_list}, "levels deep"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            nn.save("x.mat", variables)

    def raise_interrupt(file, *arguments, **options):
        file.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr("nnclone.storage.files.write_mat", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        nn.save("x.mat", x=2)
    assert nn.load("x.mat").x == 1 and [path.name for path in Path().iterdir()] == ["x.mat"]


def test_load_reads_version_7_3_with_matio():
    require_matio().save_to_mat("x.mat", {"p": X, "s": "text"}, version="v7.3")
    variables = nn.load("x.mat")
    assert np.array_equal(variables.p, X) and variables.s == "text"

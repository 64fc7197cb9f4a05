SIX = "x;y\n43;128\n48;120\n56;135\n61;143\n67;141\n70;152\n"


def test_typed_points_are_fitted(olstutor):
    done = olstutor("lab", "--plain", stdin="add 0 1\nnonsense\nadd 2 5\n")
    assert done.status == 0 and "not a command" in done.out
    assert "n = 2; a = 1; b = 2; SSE = 0" in done.out


def test_a_file_is_the_starting_point_and_is_left_alone(olstutor, tmp_path):
    (file := tmp_path / "six.csv").write_text(SIX)
    done = olstutor("lab", file, "y ~ x", "--ascii", stdin="remove 6\n")
    assert "n = 6; a = 81.05; b = 0.9644" in done.out and "Removed (70, 152)." in done.out
    assert done.out.isascii() and file.read_text() == SIX


def test_a_missing_or_unsuitable_model_is_explained(olstutor, tmp_path):
    (file := tmp_path / "six.csv").write_text(SIX)
    assert "'price ~ age'" in olstutor("lab", file).err
    refused = olstutor("lab", file, "y ~ x + I(x^2)")
    assert refused.status == 1 and "one regressor" in refused.err

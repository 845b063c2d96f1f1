"""Tests that ``with release(...)`` is local to its context, and a plain call is process-wide."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import Context

from nnclone import release
from nnclone.core import releases


def get_other_thread_release():
    with ThreadPoolExecutor(1) as executor:
        return executor.submit(Context().run, releases.get_current_release).result().name


def test_with_block_is_local_to_its_context():
    def get_names_in_block():
        with release("classic"):
            return release().name, get_other_thread_release()

    assert Context().run(get_names_in_block) == ("classic", "modern")
    assert get_other_thread_release() == "modern"


def test_interleaved_blocks_leave_process_release_unchanged():
    contexts = [Context(), Context()]
    selections = [context.run(release, "classic") for context in contexts]
    for context, selection in zip(contexts, selections, strict=True):
        context.run(selection.__enter__)
    assert get_other_thread_release() == "modern"


def test_exit_stack_block_is_local():
    with ExitStack() as stack:
        stack.enter_context(release("classic"))
        assert (release().name, get_other_thread_release()) == ("classic", "modern")
    assert release().name == "modern"


def test_plain_call_outlives_its_context(monkeypatch):
    monkeypatch.setattr(releases, "_process_selections", [])
    Context().run(release, "classic")
    assert get_other_thread_release() == "classic"


def test_plain_call_inside_block_ends_with_block():
    with release("modern"):
        release("classic")
        assert (release().name, get_other_thread_release()) == ("classic", "modern")
    assert release().name == "modern"

"""The pinned downloads, against a registry on a loopback port."""

import json
import shutil
import socket
import tarfile
from hashlib import sha256
from io import BytesIO

import pytest
from bs4 import BeautifulSoup

from mlr_helpers.errors import FileFormatError
from mlr_helpers.teach.site.calculator.assets import download_package
from tests.support.notebooks import run_cli
from tests.support.site import serve_directory, write_calculator_course


@pytest.fixture(params=["npm", "no npm"])
def set_registry(request, tmp_path, monkeypatch):
    """Empty the caches, and return a function that selects the registry."""
    if request.param == "no npm":
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("npm"):
        pytest.skip("npm is not installed")
    monkeypatch.setenv("MLR_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("NPM_CONFIG_CACHE", str(tmp_path / "npm"))
    monkeypatch.setenv("NPM_CONFIG_UPDATE_NOTIFIER", "false")
    return lambda url: monkeypatch.setenv("NPM_CONFIG_REGISTRY", url)


def publish_package(directory, url):
    """Write the registry's files for the package "sample", and return its tarball's SHA-256."""
    (directory / "sample/-").mkdir(parents=True)
    manifest, path = {"name": "sample", "version": "1.0.0"}, "sample/-/sample-1.0.0.tgz"
    with tarfile.open(directory / path, "w:gz") as archive:
        member = tarfile.TarInfo("package/package.json")
        member.size = len(content := json.dumps(manifest).encode())
        archive.addfile(member, BytesIO(content))
    versions = {"1.0.0": manifest | {"dist": {"tarball": url + path}}}
    (directory / "sample/index.html").write_text(
        json.dumps({"name": "sample", "versions": versions})
    )
    return sha256((directory / path).read_bytes()).hexdigest()


def test_package_is_checked_and_downloaded_once(set_registry, tmp_path):
    with serve_directory(tmp_path) as url:
        set_registry(url)
        digest = publish_package(tmp_path, url)
        with pytest.raises(FileFormatError, match="pinned SHA-256"):
            download_package("sample", "1.0.0", "0" * 64)
        assert list((tmp_path / "cache").iterdir()) == []
        path = download_package("sample", "1.0.0", digest)
    assert download_package("sample", "1.0.0", digest) == path  # the registry is closed


def test_site_builds_without_a_network_and_says_so(set_registry, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write_calculator_course(tmp_path / "course"))
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        set_registry(f"http://127.0.0.1:{closed_port.getsockname()[1]}/")
        assert run_cli("site", "--out", tmp_path / "site", "--no-book") == 0
    site = tmp_path / "site"
    assert "The site has no calculator" in capsys.readouterr().err
    page = BeautifulSoup((site / "check_your_homework.html").read_bytes(), "html.parser")
    assert "without the calculator" in page.article.text and "ANOVA table" in page.article.text
    assert not page.textarea and not (site / "_static/calculator").exists()


def test_without_npm_or_a_registry_only_the_cache_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("MLR_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("NPM_CONFIG_REGISTRY", raising=False)
    digest = sha256(b"content").hexdigest()
    with pytest.raises(FileFormatError, match="needs npm"):
        download_package("sample", "1.0.0", digest)
    (path := tmp_path / "sample-1.0.0.tgz").write_bytes(b"content")
    assert download_package("sample", "1.0.0", digest) == str(path)

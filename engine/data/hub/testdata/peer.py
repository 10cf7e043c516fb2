"""Prints the contents of the files at each address, as huggingface_hub reads them."""

import json
import posixpath
import re
import sys
from pathlib import Path

from huggingface_hub import HfApi, HfFileSystem, parse_hf_uri


def read(address: str) -> list[str]:
    api, files, uri = HfApi(), HfFileSystem(), parse_hf_uri(address)
    commit = api.dataset_info(
        uri.id, revision=uri.revision or "main", expand=["sha"]
    ).sha
    folder = posixpath.dirname(re.split(r"[*?\[]", uri.path_in_repo)[0])
    for recursive in (False, True):
        list(
            api.list_repo_tree(
                uri.id,
                folder,
                recursive=recursive,
                revision=commit,
                repo_type="dataset",
            )
        )
    contents = []
    for match in sorted(files.glob(address)):
        if files.info(match)["type"] == "file":
            name = parse_hf_uri(f"hf://{match}").path_in_repo
            path = api.hf_hub_download(
                uri.id, name, revision=commit, repo_type="dataset"
            )
            contents.append(Path(path).read_text())
    return contents


print(json.dumps({address: read(address) for address in sys.argv[1:]}))

"""The limit for ingest: the default encoder on a corpus, with one worker per core and nothing else."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"

tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", local_files_only=True))
tokenizer.no_padding()
tokenizer.enable_truncation(256)
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(
    hf_hub_download(MODEL, "onnx/model_quantized.onnx", local_files_only=True), options
)


def encode(text):
    ids = np.array([tokenizer.encode(text).ids])
    feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vector = session.run(None, feed)[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


if __name__ == "__main__":
    rows = map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print(len(list(pool.map(encode, (f"{row['title']}\n{row['text']}" for row in rows)))))

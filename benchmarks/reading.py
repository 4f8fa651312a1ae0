"""Time `meaning` beside transformers: `python benchmarks/reading.py RUBRIC ANSWERS PYTHON`.

PYTHON is that of another environment, with torch and transformers, since they cannot share ours. Both read
the last 30 answers with the same model, once it is loaded. The peer reads whole answers beside each idea.
Its labels for those pairs, from 32-bit weights, are then compared with ours from 8 bits.
"""

import json
import resource
import subprocess
import sys
import time

import numpy as np

import rubricspace as rs
from rubricspace.models import Pair, Reader, models_for

PEER = """
import json, sys, time, torch
from transformers import AutoModelForSequenceClassification, PreTrainedTokenizerFast
folder, pairs = json.load(sys.stdin)
tokenizer = PreTrainedTokenizerFast(tokenizer_file=folder + "/tokenizer.json", pad_token="[PAD]")
model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
columns = [model.config.label2id[label] for label in ("entailment", "contradiction")]
labels, start = [], time.perf_counter()
with torch.inference_mode():
    for at in range(0, len(pairs), 8):
        batch = tokenizer(*map(list, zip(*pairs[at : at + 8])), padding=True, return_tensors="pt")
        logits = model(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"]).logits
        labels += (logits.softmax(1)[:, columns] > 0.5).tolist()
json.dump([time.perf_counter() - start, labels], sys.stdout)
"""


def main(rubric: str, answers: str, python: str) -> None:
    scorer, texts = rs.Scorer(rs.Rubric.load(rubric), "meaning"), list(rs.read_answers(answers)["text"][-30:])
    start = time.perf_counter()
    scorer.score(scorer.rubric.golden[0].split(".")[:1])
    loaded = time.perf_counter()
    scorer.score(texts)
    ours = time.perf_counter() - loaded
    pairs = [(text, each.statement) for text in texts for each in scorer.criteria if text and each.statement]
    pairs.sort(key=lambda pair: len(pair[0]) + len(pair[1]))  # so that little is padding
    job = json.dumps([str(models_for(scorer.rubric.language).entailment.folder), pairs])
    peer, labels = json.loads(subprocess.check_output([python, "-c", PEER], input=job, text=True))
    words = sum(len(text.split()) for text in texts) / len(texts)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(
        f"{words:.0f} words, {len(scorer.criteria)} criteria: loading {loaded - start:.1f} s, {memory:.1f} GB"
    )
    print(f"Rubricspace {ours:.1f} s, transformers {peer:.1f} s ({peer / ours:.1f}x)")
    judged = Reader(scorer.rubric.language).judge([Pair(*pair) for pair in pairs])
    same = ((np.column_stack([judged.states, judged.contradicts]) > 0) == labels).all(axis=1)
    print(f"The same label for {same.sum()} of {len(same)} pairs")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The table of docs/classifiers.md: default settings, beside scikit-learn on the same features."""

from sklearn import naive_bayes, svm

from benchmarks.classifiers import CORPORA, fit_peer, scores, task
from torchtext_som import LinearSVM, MultinomialNB


def main() -> None:
    print("| Corpus | Model | Accuracy | Micro-F1 | Macro-F1 |\n|---|---|---|---|---|")
    for name, title in CORPORA.items():
        X, y, *test = task(name)
        bayes = MultinomialNB().fit(X, y)
        same_alpha = naive_bayes.MultinomialNB(alpha=bayes.alpha_)
        models = {
            "SVM": LinearSVM().fit(X, y),
            "scikit-learn `LinearSVC`": fit_peer(svm.LinearSVC(random_state=0), X, y),
            "NB": bayes,
            "scikit-learn `MultinomialNB`, same α": fit_peer(same_alpha, X, y),
        }
        for label, model in models.items():
            found = scores(model, *test)
            cells = " | ".join(f"{found[key]:.4f}" for key in ("accuracy", "micro_f1", "macro_f1"))
            print(f"| {title} | {label} | {cells} |", flush=True)


if __name__ == "__main__":
    main()

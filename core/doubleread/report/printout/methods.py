"""The methods, with the exact settings, as paragraphs that can go into a paper."""

from doubleread.agreement.bootstrap import RELIABLE_DIFFERING, RELIABLE_DOCUMENTS, RESAMPLES, SEED
from doubleread.experiment.significance import SHUFFLES
from doubleread.report.experiment.sentences import run_basis
from doubleread.report.printout.material import Experiment, Material
from doubleread.report.words import interval, number
from doubleread.wording import counted, listing


def methods(material: Material) -> list[str]:
    said = [_agreement(material), _further(material)]
    return said + ([_experiment(material.experiment)] if material.experiment else [])


def _agreement(material: Material) -> str:
    result = material.survey.agreement
    used = sum(bool(scores.documents) for scores in result.concepts.values())
    versions = (
        "Each coder’s latest version of a document was used, corrections after review included."
        if material.after_correction
        else "Each coder’s last version from before a document was first reviewed was used."
    )
    kappa = result.overall.kappa
    bounds = f" (95% interval {interval(kappa)})" if interval(kappa) else ""
    selection = f"{material.selection} " if material.selection else ""
    unit = result.resampled.unit
    drawn = f"{unit}s"
    if unit == "patient":
        drawn = (
            f"{counted(result.resampled.count, unit)}, each with all of their documents, a "
            "document without a patient counting as one"
        )
    return (
        f"{selection}Agreement between {listing(result.coders)} was measured on the "
        f"{counted(result.documents, 'document')} that both annotated. {versions} Following "
        "Marcheggiani and Sebastiani (2017), each concept was treated as a binary labelling of "
        "t-units: the tokens (runs of letters, digits and combining marks; single characters in "
        "scripts without spaces) and the separators "
        f"between them, {result.units:,} in all. Cohen’s κ and F1 were computed from one table for "
        "each concept over all documents, spans that one coder alone marked included, and overall "
        f"from the summed tables of the {counted(used, 'concept')} that either coder used. The "
        f"overall κ was {number(kappa.value)}{bounds}. Mention F1 used a one-to-one matching of "
        "identical or of overlapping spans of one concept. Intervals are 95% percentile intervals "
        f"from {RESAMPLES:,} bootstrap resamples of the {drawn} (seed {SEED}), and are marked as "
        f"unreliable where fewer than {RELIABLE_DOCUMENTS} {unit}s hold the concept, or the "
        f"coders differ on it in fewer than {RELIABLE_DIFFERING}. A coder was "
        f"said to mark more where a two-sided sign-flip test of the {unit}s’ token counts (normal "
        "approximation, Holm-corrected over concepts) gave p < 0.05."
    )


def _further(material: Material) -> str:
    group = material.group
    return (
        f"Fleiss’ κ and Krippendorff’s α of {listing(group.coders)} were computed on the t-units "
        f"of the {counted(group.documents, 'document')} with two or more readers, from observed "
        "and expected disagreement summed over the concepts. Unitizing α has Krippendorff’s (2004) "
        "form, with one continuum for the documents of each set of readers. The rise in κ from "
        "settling some disagreements is the least that follows from settling each in either "
        "coder’s favour. For a question about particular words, each answer was applied to both "
        "coders wherever the words occur, except where both had left them out alike."
    )


def _experiment(run: Experiment) -> str:
    settings = run.settings
    said = (
        "Taggers were trained on mixtures of the labels of "
        f"{listing(run.findings.coders)}, each in turn the authoritative coder α, with λ = "
        f"{listing(list(map(str, settings.lambdas)))} per cent of the training documents carrying "
        f"the other’s labels. {run_basis(run.findings.coders, settings, run.basis)} λ = 0 was "
        f"compared with λ = 100 by approximate randomisation ({SHUFFLES:,} shuffles, two-sided)"
    )
    if not settings.refits:
        return said + "."
    return (
        f"{said}, and by a permutation test that swapped the coders’ labels in random documents "
        f"and refitted the taggers {settings.refits:,} times. A loss in micro F1 was called safe "
        f"where its 95% interval lay below {run.tolerance:g} points, and harmful where it "
        "lay above."
    )

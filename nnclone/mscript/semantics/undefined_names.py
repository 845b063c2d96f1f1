"""Hints for an undefined name that belongs to another product or is a typo."""

from collections.abc import Iterable

from nnclone.core.suggestions import find_closest_match
from nnclone.core.unsupported import explain_unsupported_name

from ..errors import MatlabError
from ..signatures.index import get_signatures

OTHER_PRODUCTS = {
    "Simulink": "simset simsizes open_system load_system set_param get_param simulink",
    "the deep learning part of the toolbox": "trainNetwork trainnet trainingOptions classify "
    "imageInputLayer featureInputLayer sequenceInputLayer fullyConnectedLayer convolution2dLayer "
    "lstmLayer bilstmLayer gruLayer reluLayer softmaxLayer dropoutLayer maxPooling2dLayer "
    "batchNormalizationLayer classificationLayer regressionLayer layerGraph dlnetwork dlarray "
    "alexnet googlenet vgg16 resnet50 trainAutoencoder trainSoftmaxLayer imageDatastore "
    "augmentedImageDatastore",
    "the Statistics and Machine Learning Toolbox": "fitcsvm fitcknn fitctree fitcecoc fitcnb fitlm "
    "fitcnet fitrnet fitrtree fitcdiscr fitrsvm fitrgp fitcensemble fitrensemble TreeBagger "
    "svmtrain svmclassify crossval kfoldLoss predict bayesopt plsregress stepwise dataset tsne "
    "ksdensity linkage dendrogram silhouette anova1 ttest ttest2 nlinfit gplotmatrix",
    "the Bioinformatics Toolbox": "classperf knnclassify",
    "the Image Processing and Computer Vision toolboxes": "histeq adapthisteq "
    "imwarp imtransform maketform roipoly watershed wiener2 vision "
    "extractHOGFeatures extractLBPFeatures videoinput webcam",
    "the Optimization toolboxes": "gamultiobj surrogateopt quadprog intlinprog",
    "the Control System Toolbox": "d2c bode nyquist rlocus margin pid lqr place",
    "the Curve Fitting Toolbox": "fit fittype cftool",
    "the Fuzzy Logic Toolbox": "newfis addvar addmf addrule evalfis readfis anfis genfis genfis1 "
    "mamfis fcm gaussmf gbellmf trimf trapmf sigmf plotmf gensurf defuzz",
    "the Symbolic Math Toolbox": "sym syms solve dsolve subs simplify vpa jacobian matlabFunction",
    "the Signal Processing and Wavelet toolboxes": "pwelch spectrogram resample decimate "
    "sgolayfilt wavedec waverec wrcoef dwt dwt2 wpdec cwt emd vmd",
    "the Parallel Computing Toolbox": "parpool gcp matlabpool gpuArray gpuDevice",
    "MATLAB's video and audio devices": "VideoWriter VideoReader audioplayer audiorecorder",
    "MATLAB's dialogs and apps": "uiopen uicontrol uimenu uitable uifigure guidata "
    "gui_mainfcn ginput nntool nnstart nftool nprtool nctool ntstool",
}
SAMPLE_DATA = {"prprob", "fisheriris", "carsmall", "carbig", "choles_all", "ionosphere", "magdata"}


def is_sample_data(name: str) -> bool:
    return name.endswith("_dataset") or name in SAMPLE_DATA


def _is_single_typo(name: str, known: str) -> bool:
    """Return whether deleting at most one letter from each of `name` and `known` makes them
    equal."""
    variants, known_variants = (
        {x[:k] + x[k + 1 :] for k in range(len(x) + 1)} for x in (name, known.lower())
    )
    return not variants.isdisjoint(known_variants)


def explain_undefined_name(name: str, variables: Iterable[str] = ()) -> str:
    if is_sample_data(name):
        return (
            f"{name!r} is sample data that ships with MATLAB, and nnclone does not include it. "
            "Save it to a .mat file in MATLAB, and load that."
        )
    for product, names in OTHER_PRODUCTS.items():
        if name in names.split():
            return f"{name!r} belongs to {product}, which nnclone does not provide."
    if reason := explain_unsupported_name(name):
        return reason
    # Among so many functions something is always near, so only a slip of one letter counts.
    candidates = (
        known
        for known in get_signatures()
        if len(name) > 3 and _is_single_typo(name.lower(), known)
    )
    nearest_name = find_closest_match(name, {*variables, *candidates} - {name})
    hint = f" Did you mean {nearest_name!r}?" if nearest_name else ""
    return f"Unrecognized function or variable {name!r}.{hint}"


def create_undefined_error(name: str) -> MatlabError:
    return MatlabError(explain_undefined_name(name), "MATLAB:UndefinedFunction")

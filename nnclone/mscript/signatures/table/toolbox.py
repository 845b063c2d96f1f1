"""The signatures of the builtins in `library.toolbox`."""

from ...typesystem.bounds import ANY_SIZE, ZERO_OR_ONE
from ...typesystem.types import (
    create_count_type,
)
from ..rules import (
    elementwise,
    factories,
    learning,
    networks,
)
from ..traits import STATEFUL, Declarations, Effect, impure, procedure, toolbox

DECLARATIONS: Declarations = {
    "toolbox.bindings": {
        "adddelay closeloop network openloop removedelay revert unconfigure": toolbox(
            networks.NETWORK_TYPE, STATEFUL
        ),
        "adaptwb binarycrossentropy bttderiv catelements catsamples catsignals "
        "cattimesteps defaultderiv dividevec extendts fpderiv fromnndata getelements "
        "getsamples getsignals gettimesteps gnegate gsqrt initcon initlay initnw "
        "initsompc initwb initzero isconfigured learngdd learnsomb newffd nncorr nnsize "
        "num2deriv num5deriv roc separatewb sp2narx srchbac srchbre srchcha srchgol "
        "srchhyb staticderiv tapdelay tonndata trainb trainbfg trainbr trainbu trainc "
        "traincgb traincgf traincgp traingd traingda traingdm traingdx trainlm trainoss "
        "trainr trainrp trainru trains trainscg trainsgd trace_sample": toolbox(effects=STATEFUL),
        "boxdist dotprod linkdist mandist negdist normprod": toolbox(
            learning.infer_weighted_input, STATEFUL
        ),
        "concur": toolbox(learning.infer_concur, STATEFUL),
        "dhardlim dposlin dradbas dsatlin dsatlins dtribas radbasn": toolbox(
            factories.infer_any_matrix, STATEFUL
        ),
        "divideind": toolbox(learning.infer_divideind, STATEFUL),
        "fixunknowns processpca removeconstantrows": toolbox(learning.infer_projection, STATEFUL),
        "formwb getx getwb": toolbox(networks.WEIGHT_VECTOR, STATEFUL),
        "gridtop hextop tritop": toolbox(learning.infer_topology, STATEFUL),
        "learncon learngd learngdm learnh learnhd learnis learnk learnlv1 learnlv2 "
        "learnos learnpn learnsom learnwh learnp": toolbox(learning.infer_weight_change, STATEFUL),
        "midpoint": toolbox(learning.infer_midpoint, STATEFUL),
        "msereg perform": toolbox(networks.infer_performance, STATEFUL),
        "netprod netsum": toolbox(factories.map_elements(), STATEFUL),
        "numelements numsamples numsignals numtimesteps": toolbox(
            create_count_type(ANY_SIZE), STATEFUL
        ),
        "prepca": toolbox(learning.infer_prepca, STATEFUL),
        "regression": toolbox(learning.infer_regression, STATEFUL),
        "setx init setwb": toolbox(networks.infer_same_network, STATEFUL),
        "trapca": toolbox(learning.infer_trapca, STATEFUL),
        "newfit newpr competlayer newc newdtdnn newelm newfftd newlrn newlvq newnarx "
        "newnarxsp newsom selforgmap": toolbox(networks.FEEDFORWARD_TYPE, STATEFUL),
        "compet hardlim": toolbox(networks.transfer_onto(ZERO_OR_ONE, is_integer=True)),
        "train": toolbox(networks.infer_train, STATEFUL),
        "crossentropy maxlinlr": toolbox(networks.infer_performance),
        "dist": toolbox(networks.infer_dist),
        "elliotsig satlins tansig": toolbox(networks.transfer_onto(elementwise.SIGNED_UNIT)),
        "hardlims": toolbox(networks.transfer_onto(elementwise.SIGNED_UNIT, is_integer=True)),
        "ind2vec": toolbox(networks.infer_ind2vec),
        "logsig radbas satlin softmax tribas": toolbox(networks.transfer_onto(ZERO_OR_ONE)),
        "mapminmax mapstd": toolbox(networks.infer_processing),
        "minmax": toolbox(networks.infer_minmax),
        "newcf newff": toolbox(networks.infer_newff, STATEFUL),
        "newgrnn newpnn newrb newrbe": toolbox(networks.infer_radial_design, STATEFUL),
        "interrupted": impure(),
        "nntraintool nntwarn setdemorandstream": procedure(is_toolbox=True),
        "normc normr poslin purelin": toolbox(networks.transfer_onto()),
        "postmnmx poststd tramnmx trastd": toolbox(networks.infer_legacy_mapping),
        "premnmx prestd": toolbox(networks.infer_legacy_fit),
        "randnc randnr": toolbox(learning.infer_random_weights, Effect.RANDOM),
        "randsmall": toolbox(effects=Effect.RANDOM),
        "randtop": toolbox(learning.infer_topology, Effect.RANDOM),
        "rands": toolbox(networks.infer_rands, Effect.RANDOM),
        "sim": toolbox(networks.infer_sim, STATEFUL),
        "vec2ind": toolbox(networks.infer_vec2ind),
        "newlin newp": toolbox(networks.infer_layer_design, STATEFUL),
        "adapt": toolbox(networks.infer_adapt, STATEFUL),
        "newlind": toolbox(networks.infer_newlind, STATEFUL),
        "preparets": toolbox(networks.infer_preparets, STATEFUL),
        "con2seq": toolbox(networks.infer_con2seq),
        "seq2con": toolbox(networks.infer_seq2con),
        "divideblock divideint dividerand dividetrain": toolbox(networks.infer_division, STATEFUL),
        "combvec errsurf": toolbox(networks.infer_real_matrices, STATEFUL),
        "dlogsig dpurelin dtansig": toolbox(networks.infer_like_first),
        "mae meanabs meansqr mse sae sse sumabs sumsqr": toolbox(networks.infer_error_measure),
        "cascadeforwardnet feedforwardnet fitnet patternnet perceptron linearlayer "
        "distdelaynet elmannet layrecnet lvqnet narnet narxnet timedelaynet": toolbox(
            networks.UNCONFIGURED_TYPE, STATEFUL
        ),
        "newhop": toolbox(networks.infer_newhop, STATEFUL),
        "configure": toolbox(networks.infer_configure, STATEFUL),
        "gadd": toolbox(networks.apply_to_data("+")),
        "gsubtract": toolbox(networks.apply_to_data("-")),
        "gmultiply": toolbox(networks.apply_to_data(".*")),
        "gdivide": toolbox(networks.apply_to_data("./")),
        "confusion": toolbox(networks.infer_confusion, STATEFUL),
        "netinv": toolbox(networks.transfer_onto(), STATEFUL),
    },
    "toolbox.classic_training": {
        "calca calce calcgx calcjejj calcjx calcpd calcperf cliptr gensimm newtr": toolbox(
            effects=STATEFUL
        ),
    },
    "toolbox.user_functions": {"nnetParamInfo": toolbox()},
    "toolbox.files": {
        "genFunction": impure(
            effects=Effect.EXTERNAL | Effect.USES_WORKSPACE | Effect.DEFINES_FUNCTION
        ),
        "load": procedure(Effect.USES_WORKSPACE | Effect.LOADS_VARIABLES),
        "save": procedure(Effect.USES_WORKSPACE),
    },
    "toolbox.tutorial_helpers": {
        "dhardlms nnet nngenc pnormc": toolbox(effects=STATEFUL),
        "quant": toolbox(factories.map_elements(), STATEFUL),
    },
    "toolbox.sample_data": {
        "bodyfat_dataset cancer_dataset glass_dataset iris_dataset prprob simpleclass_dataset "
        "simplecluster_dataset simplefit_dataset wine_dataset": toolbox(
            networks.infer_sample_data, Effect.EXTERNAL
        ),
        "simplenar_dataset simplenarx_dataset simpleseries_dataset": toolbox(
            effects=Effect.EXTERNAL
        ),
    },
    "toolbox.plots": {
        "gensim plotchar plotconfusion plotep ploterrcorr ploterrhist plotes plotfit "
        "plotinerrcorr plotpc plotperf plotperform plotpv plotregression plotresponse "
        "plotroc plotsom plotsomhits plotsomnc plotsomnd plotsomplanes plotsompos "
        "plotsomtop plottrainstate plotv plotvec plotwb": procedure(is_toolbox=True),
        "hintonw hintonwb": toolbox(effects=STATEFUL),
        "postreg": toolbox(learning.infer_regression, STATEFUL),
    },
}

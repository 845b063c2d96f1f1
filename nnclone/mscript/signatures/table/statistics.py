"""The signatures of the builtins in `library.statistics`."""

from ...typesystem.bounds import Bounds
from ...typesystem.types import (
    DOUBLE,
    Type,
)
from ..rules import (
    arrays,
    data,
    factories,
    reductions,
    statistics,
)
from ..traits import Declarations, Effect, impure, procedure, pure

DECLARATIONS: Declarations = {
    "statistics.descriptive": {
        "corr2 mean2 std2": pure(reductions.infer_overall_statistic),
        "geomean harmmean iqr kurtosis mad mode nanmax nanmean nanmedian nanmin nanstd "
        "nansum nanvar range rms skewness": pure(reductions.infer_statistic),
        "mape moment rmse trimmean": pure(),
        "movmax movmean movmedian movmin movstd movsum movvar": pure(
            factories.map_matrices(lambda x, window: x.shape)
        ),
        "prctile": pure(statistics.infer_prctile),
        "quantile": pure(statistics.infer_quantile),
        "tiedrank": pure(factories.infer_same_shape),
        "mean": pure(reductions.infer_mean),
        "std var": pure(reductions.infer_deviation),
        "corr": pure(statistics.infer_corr),
        "cov": pure(statistics.infer_cov),
        "corrcoef": pure(statistics.infer_corrcoef),
        "median": pure(reductions.infer_median),
    },
    "statistics.distributions": {
        "betacdf betainv betapdf binocdf binoinv binopdf chi2cdf chi2inv chi2pdf expcdf "
        "expinv exppdf fcdf finv fpdf gamcdf gaminv gampdf logncdf logninv lognpdf "
        "normcdf norminv normpdf poisscdf poissinv poisspdf tcdf tinv tpdf unifcdf "
        "unifinv unifpdf": pure(factories.map_elements()),
        "mvnpdf": pure(statistics.infer_mvnpdf),
    },
    "statistics.grouping": {
        "accumarray": impure(statistics.infer_accumarray, Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "splitapply": impure(effects=Effect.EXTERNAL | Effect.CALLS_FUNCTIONS),
        "crosstab findgroups groupcounts": pure(),
        "tabulate": impure(),
        "dummyvar": pure(factories.infer_any_matrix),
        "grp2idx": pure(data.infer_grp2idx),
        "confusionmat": pure(data.infer_confusionmat),
    },
    "statistics.histograms": {
        "discretize": pure(),
        "histc": pure(statistics.infer_histc),
        "histcounts": pure(statistics.infer_histcounts),
    },
    "statistics.machine_learning": {
        "kmeans": impure(statistics.infer_kmeans, Effect.RANDOM),
        "knnsearch perfcurve": pure(),
        "pca princomp": pure(statistics.infer_pca),
        "pdist": pure(statistics.infer_pdist),
        "regress": pure(statistics.infer_regress),
        "squareform": pure(factories.infer_any_matrix),
        "pdist2": impure(statistics.infer_pdist2),
    },
    "statistics.fold_indices": {"crossvalind": impure(data.infer_crossvalind, Effect.RANDOM)},
    "statistics.partitions": {
        "repartition": impure(effects=Effect.RANDOM),
        "cvpartition": impure(data.infer_cvpartition, Effect.RANDOM),
        "test training": pure(data.infer_partition_mask),
    },
    "statistics.preprocessing": {
        "anymissing anynan fillmissing filloutliers islocalmax islocalmin ismissing "
        "isoutlier rmoutliers standardizeMissing": pure(),
        "detrend rescale smoothdata": pure(factories.infer_same_shape),
        "smooth": pure(statistics.infer_smooth),
        "normalize": impure(factories.infer_same_shape),
        "zscore": impure(statistics.infer_zscore),
        "rmmissing": pure(data.infer_rmmissing),
    },
    "statistics.random_numbers": {
        "RandStream reset": impure(effects=Effect.EXTERNAL | Effect.RANDOM),
        "awgn": impure(factories.infer_any_matrix, Effect.RANDOM),
        "binornd lognrnd": impure(statistics.draw_from(factories.REAL_ARRAY, 2), Effect.RANDOM),
        "datasample lhsdesign random wgn": impure(effects=Effect.RANDOM),
        "exprnd poissrnd unidrnd": impure(
            statistics.draw_from(factories.REAL_ARRAY, 1), Effect.RANDOM
        ),
        "mvnrnd": impure(statistics.infer_mvnrnd, Effect.RANDOM),
        "randint randsrc": impure(statistics.infer_randint, Effect.RANDOM),
        "randsample": impure(statistics.infer_randsample, Effect.RANDOM),
        "rand": impure(
            arrays.fill_with(
                Type(DOUBLE, None, True, False, False, Bounds(2.0 ** (-1022), 1 - 2.0 ** (-53)))
            ),
            Effect.RANDOM,
        ),
        "randi": impure(arrays.infer_randi, Effect.RANDOM),
        "randn": impure(
            arrays.fill_with(Type(DOUBLE, None, True, False, False, Bounds(-1000.0, 1000.0))),
            Effect.RANDOM,
        ),
        "randperm": impure(arrays.infer_randperm, Effect.RANDOM),
        "rng": procedure(Effect.RANDOM),
        "normrnd unifrnd": impure(statistics.draw_from(factories.REAL_ARRAY, 2)),
    },
}

"""The signatures of the builtins in `library.graphics`."""

from ..rules import statistics
from ..traits import Declarations, Effect, impure, procedure

DECLARATIONS: Declarations = {
    "graphics.charts": {
        "area bar barh fill fill3 histogram patch pie pie3 rectangle scatter scatter3": procedure(),
        "hist": procedure()._replace(result=statistics.infer_hist),
    },
    "graphics.function_plots": {
        "ezcontour ezcontourf ezmesh ezplot ezplot3 ezpolar ezsurf fcontour "
        "fimplicit fmesh fplot fplot3 fsurf": procedure(),
    },
    "graphics.diagrams": {
        "compass feather gplot pareto polarhistogram polarscatter rose spy "
        "triplot voronoi": procedure(),
    },
    "graphics.export": {
        "exportgraphics frame2im getframe hgsave movie print saveas savefig": procedure(),
    },
    "graphics.figures": {
        "axes axtoolbar camva camzoom cla clf close datacursormode drawnow "
        "errordlg figure groot helpdlg hold linkaxes movegui msgbox newplot "
        "nexttile opengl orient pan plotedit refresh rotate3d shg subplot "
        "tiledlayout uiresume uiwait waitbar waitfor warndlg yyaxis zoom": procedure(),
        "gca gcf ishold": impure(),
    },
    "graphics.handles": {
        "allchild ancestor copyobj fontsize getappdata gobjects isappdata "
        "isgraphics ishghandle isvalid set setappdata uistack": procedure(),
        "findall findobj get ishandle": impure(),
    },
    "graphics.images": {
        "autumn bone brighten colorbar colormap cool copper flag hsv image "
        "imagesc imshow lines montage pink prism spring subimage summer turbo "
        "white winter": procedure(),
        "gray hot jet parula": impure(),
    },
    "graphics.labels": {
        "annotation gtext legend sgtitle subtitle suptitle text title xlabel "
        "ylabel zlabel": procedure(),
    },
    "graphics.lines": {
        "addpoints animatedline clearpoints comet comet3 errorbar getpoints "
        "line loglog plot plot3 polar polarplot quiver quiver3 semilogx "
        "semilogy stairs stem stem3 xline yline": procedure(),
        "plotyy": procedure(Effect.CALLS_FUNCTIONS),
    },
    "graphics.rulers": {
        "axis box camproj caxis clim colororder daspect datetick grid pbaspect "
        "rlim rticks thetaticklabels thetaticks view xlim xscale xtickangle "
        "xtickformat xticklabels xticks ylim yscale ytickangle ytickformat "
        "yticklabels yticks zlim ztickangle ztickformat zticklabels zticks": procedure(),
    },
    "graphics.statistical_plots": {
        "boxchart boxplot cdfplot gscatter histfit lsline normplot plotmatrix "
        "qqplot refline stackedplot": procedure(),
    },
    "graphics.surfaces": {
        "alpha bar3 camlight clabel contour contour3 contourc contourf cylinder "
        "ellipsoid hidden light lightangle lighting material mesh meshc meshz "
        "pcolor shading sphere surf surface surfc surfl trimesh trisurf "
        "waterfall": procedure(),
    },
    "graphics.heatmaps": {
        "confusionchart heatmap": procedure(),
    },
}

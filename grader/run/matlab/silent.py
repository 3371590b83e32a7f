"""The functions that only show something, or wait. Each is replaced by one that does nothing."""

_NAMES = """
ima figure clf cla close colormap colorbar caxis clim image imagesc imshow montage axis axes subplot
tiledlayout nexttile title subtitle sgtitle suptitle xlabel ylabel zlabel legend text annotation
hold grid box bar barh bar3 stem stem3 stairs plot plot3 fplot semilogx semilogy loglog scatter
scatter3 gscatter histogram pie area errorbar line xline yline patch fill fill3 surf mesh contour
pcolor quiver quiver3 spy heatmap confusionchart plotconfusion xlim ylim zlim xticks yticks zticks
xticklabels yticklabels xtickformat ytickformat xtickangle ytickangle yyaxis view shading daspect
pbaspect rotate3d linkaxes gca gcf set get shg drawnow pause waitbar waitforbuttonpress uiwait
msgbox uitable uifigure saveas savefig print exportgraphics imwrite fontsize colororder sortClasses
clc format home beep keyboard commandwindow openvar diary writetable writematrix writecell xlswrite
uiaxes yticklabel parula turbo sky abyss imtile truesize polarplot piechart donutchart boxchart
boxplot swarmchart bubblechart xregion yregion rectangle datatip theme fontname movegui delete
parpool gcp summary
"""
GRAPHICS = frozenset(_NAMES.split())
# What these are given may be a group's only record of its results.
_CHARTS = ("plot", "bar", "barh", "stem", "stairs", "semilogx", "semilogy")


def stand_in(name: str) -> str:
    keep = f"  __grader_chart__('{name}', varargin);\n" * (name in _CHARTS)
    handles = "  varargout(1:nargout) = {__grader_handle__()};\n"
    return f"function varargout = {name}(varargin)\n{keep}{handles}end\n"

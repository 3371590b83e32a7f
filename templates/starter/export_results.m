function export_results(method, predictions, d, file)
%EXPORT_RESULTS Save predictions in a form that cannot be misread.
%   export_results('centroid', predictions)
%   export_results('nearest', predictions)
%   export_results('subspace', predictions, d)
%
%   predictions has one label for each test sample, in the test set's order.
%   Each call adds to results.mat. A fourth argument names another file.

if nargin < 4
    file = 'results.mat';
end
method = validatestring(char(method), {'subspace', 'centroid', 'nearest'});
if ~isnumeric(predictions) || ~isvector(predictions)
    error('export_results:predictions', 'predictions must be a vector with one label per test sample.');
end

name = ['predictions_' method];
if strcmp(method, 'subspace')
    if nargin < 3 || ~isscalar(d) || d < 1 || d ~= round(d)
        error('export_results:d', 'Give the dimension: export_results(''subspace'', predictions, d).');
    end
    name = sprintf('%s_d%d', name, d);
end

% exist and load would also find a file of this name elsewhere on the path.
results = struct();
if ~isempty(dir(file))
    results = load(file);
end
results.(name) = double(predictions(:));
save(file, '-v7', '-struct', 'results');
fprintf('Saved %d predictions as %s in %s\n', numel(predictions), name, file);
end

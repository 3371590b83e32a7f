function loaded = load(varargin)
  % The course's data stands in for a file that is missing, and for any copy of its variables.
  global __grader__
  words = varargin(~strncmp(varargin, '-', 1));
  [~, stem, suffix] = fileparts(strrep(words{1}, '\', '/'));
  if isempty(suffix)
    suffix = '.mat';
  end
  places = [words(1), {[words{1} '.mat']}, ...
            glob(strcat(__grader__.root, {'/', '/*/', '/*/*/', '/*/*/*/'}, stem, suffix))'];
  places = places(cellfun(@isfile, places));
  if isempty(places)
    loaded = __grader__.data;
  else
    loaded = builtin('load', places{1});
    if isstruct(loaded)
      for name = intersect(fieldnames(loaded), fieldnames(__grader__.data))(:)'
        loaded.(name{1}) = __grader__.data.(name{1});
      end
    elseif nargout == 0
      loaded = struct(stem, loaded);
    end
  end
  if numel(words) > 1
    loaded = rmfield(loaded, setdiff(fieldnames(loaded), words(2:end)));
  end
  if nargout == 0
    for [value, name] = loaded
      assignin('caller', name, value);
    end
    clear loaded
  end
end

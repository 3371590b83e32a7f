function loaded = load(varargin)
  % The course's data stands in for a file that is missing, and for any copy of its variables.
  global __grader__
  words = __grader_texts__(varargin{:});
  words = words(~strncmp(words, '-', 1));
  [~, stem, suffix] = fileparts(strrep(words{1}, '\', '/'));
  if isempty(suffix)
    suffix = '.mat';
  end
  places = [words(1), {[words{1} '.mat']}, ...
            glob(strcat(__grader__.root, {'/', '/*/', '/*/*/', '/*/*/*/'}, stem, suffix))'];
  places = places(cellfun(@isfile, places));
  try
    loaded = with_supplied_data(builtin('load', places{1}));
  catch
    loaded = supplied(stem, suffix);
  end
  if ~isstruct(loaded) && nargout == 0
    loaded = struct(stem, loaded);
  end
  if numel(words) > 1
    wanted = ['^(' strjoin(strrep(words(2:end), '*', '.*'), '|') ')$'];
    names = fieldnames(loaded);
    loaded = rmfield(loaded, names(cellfun('isempty', regexp(names, wanted))));
  end
  if nargout == 0
    for [value, name] = loaded
      assignin('caller', name, value);
    end
    clear loaded
  end
end

function loaded = supplied(stem, suffix)
  global __grader__ __grader_plan__
  loaded = __grader__.data;
  files = __grader_plan__.data_files;
  file = files(strcmpi(stem, {files.stem}));
  if ~isempty(file)
    loaded = rmfield(loaded, setdiff(fieldnames(loaded), file(1).names));
    if ~strcmpi(suffix, '.mat') && numfields(loaded) == 1
      loaded = struct2cell(loaded){1};
    end
  elseif ~isempty(stem)
    __grader_tell__('missing', struct(), __grader__.place{:}, [stem suffix]);
  end
end

function loaded = with_supplied_data(loaded)
  % A copy is known by its values, whatever its name and shape. It keeps both.
  global __grader__ __grader_plan__
  if ~isstruct(loaded)
    return
  end
  for [value, name] = loaded
    for original = __grader_plan__.originals(:)'
      if isnumeric(value) && numel(value) == original.size
        given = __grader__.data.(original.name);
        if is_copy(value, original)
          loaded.(name) = shaped(given, value, original);
        elseif ismatrix(value) && is_copy(value.', original)
          loaded.(name) = shaped(given, value.', original).';
        end
      end
    end
  end
end

function same = is_copy(value, original)
  checksum = mod(0:numel(value) - 1, 9973) * double(value(:));
  same = abs(checksum - original.checksum) <= 1e-11 * abs(original.checksum);
end

function given = shaped(given, like, original)
  shape = num2cell(size(like));
  shape(find(size(like) == original.samples, 1, 'last')) = {[]};
  given = cast(reshape(given, shape{:}), class(like));
end

classdef dictionary
  % Keys that are numbers or texts, each with a value.
  properties
    names = {};
    items = {};
    given = {};
  end
  methods
    function self = dictionary(varargin)
      for at = 1:2:nargin
        self = insert(self, varargin{at:at + 1});
      end
    end
    function self = insert(self, keys, values)
      [keys, values] = deal(one_by_one(keys), one_by_one(values));
      for at = 1:numel(keys)
        name = name_of(keys{at});
        place = find([strcmp(name, self.names), true], 1);
        self.names{place} = name;
        self.given{place} = keys{at};
        self.items{place} = values{min(at, end)};
      end
    end
    function found = lookup(self, keys)
      places = places_of(self, keys);
      if ~all(places(:))
        error('dictionary: a key is not found');
      end
      found = together(self.items(places), size(places));
    end
    function is = isKey(self, keys)
      is = places_of(self, keys) > 0;
    end
    function found = keys(self)
      found = together(self.given, [numel(self.given), 1]);
    end
    function found = values(self)
      found = together(self.items, [numel(self.items), 1]);
    end
    function count = numEntries(self)
      count = numel(self.names);
    end
    function count = numel(varargin)
      count = 1;
    end
    function places = places_of(self, keys)
      places = cellfun(@(key) max([0, find(strcmp(name_of(key), self.names))]), one_by_one(keys));
    end
    function part = subsref(self, index)
      if strcmp(index(1).type, '.')
        part = feval(index(1).subs, self, [index(2:min(2, end)).subs, {}]{:});
        return
      end
      part = lookup(self, index(1).subs{1});
      if strcmp(index(1).type, '{}')
        part = part{1};
      end
      if numel(index) > 1
        part = subsref(part, index(2:end));
      end
    end
    function self = subsasgn(self, index, value)
      if numel(index) > 1 || strcmp(index.type, '.') || (isnumeric(value) && isempty(value))
        error('dictionary: this assignment is not supplied');
      elseif strcmp(index.type, '{}')
        value = {value};
      end
      self = insert(self, index.subs{1}, value);
    end
  end
end

function items = one_by_one(array)
  if ischar(array)
    items = {string(array)};
  elseif isobject(array)
    items = cellfun(@string, cellstr(array), 'UniformOutput', false);
  else
    items = num2cell(array);
  end
end

function name = name_of(key)
  if isnumeric(key)
    name = sprintf('%.17g', key);
  else
    name = char(key);
  end
end

function array = together(items, shape)
  array = reshape(horzcat(items{:}), shape);
end

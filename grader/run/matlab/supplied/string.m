classdef string
  % As much of MATLAB's string arrays as it takes to build labels and print results.
  properties
    texts = {''};
  end
  methods
    function self = string(value = '')
      if isa(value, 'string')
        self.texts = value.texts;
      elseif ischar(value)
        self.texts = num2cell(value, 2);
        if isempty(value)
          self.texts = {''};
        end
      elseif iscell(value)
        self.texts = cellfun(@num2str, value, 'UniformOutput', false);
      else
        self.texts = arrayfun(@num2str, value, 'UniformOutput', false);
      end
    end
    function joined = plus(left, right)
      joined = string(strcat(cellstr(string(left)), cellstr(string(right))));
    end
    function same = eq(left, right)
      same = strcmp(cellstr(string(left)), cellstr(string(right)));
    end
    function texts = cellstr(self)
      texts = self.texts;
    end
    function text = char(self)
      text = char(self.texts);
    end
    function values = double(self)
      values = str2double(self.texts);
    end
    function values = str2double(self)
      values = str2double(self.texts);
    end
    function count = length(self)
      count = length(self.texts);
    end
    function self = ctranspose(self)
      self.texts = self.texts';
    end
    function part = subsref(self, index)
      part = string(subsref(self.texts, index));
    end
    function self = subsasgn(self, index, value)
      self.texts = subsasgn(self.texts, index, cellstr(string(value)));
    end
    function disp(self)
      for row = self.texts'
        disp(strjoin(row', '    '));
      end
    end
    function text = sprintf(varargin)
      is_text = cellfun('isclass', varargin, 'string');
      varargin(is_text) = cellfun(@char, varargin(is_text), 'UniformOutput', false);
      text = builtin('sprintf', varargin{:});
    end
    function fprintf(varargin)
      is_text = cellfun('isclass', varargin, 'string');
      varargin(is_text) = cellfun(@char, varargin(is_text), 'UniformOutput', false);
      builtin('fprintf', varargin{:});
    end
  end
end

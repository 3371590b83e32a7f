classdef string < __grader_array__
  methods
    function self = string(value = '')
      if ischar(value) && rows(value) <= 1
        texts = {value};
      elseif isa(value, 'double') && isscalar(value) && value == fix(value)
        texts = {sprintf('%d', value)};
      elseif ischar(value)
        texts = num2cell(value, 2);
      elseif isa(value, '__grader_array__')
        texts = cellstr(value);
      elseif iscell(value)
        texts = cellfun(@(item) char(string(item)), value, 'UniformOutput', false);
      elseif islogical(value)
        texts = reshape({'false', 'true'}(1 + value), size(value));
      elseif isnumeric(value)
        [distinct, ~, at] = unique(value);
        texts = reshape(arrayfun(@num2str, distinct, 'UniformOutput', false)(at), size(value));
      else
        texts = {char(value)};
      end
      self.texts = texts;
    end
    function joined = plus(left, right)
      if isa(right, 'double') && isscalar(right) && right == fix(right) && isscalar(left.texts)
        % This form stands in loops.
        joined = left;
        joined.texts = {sprintf('%s%d', left.texts{1}, right)};
        return
      end
      [left, right] = __grader_pairs__(left, right);
      joined = string(cellfun(@horzcat, left, right, 'UniformOutput', false));
    end
    function joined = strcat(joined, varargin)
      for next = varargin
        joined = string(joined) + next{1};
      end
    end
    function joined = append(varargin)
      joined = strcat(varargin{:});
    end
    function made = cat(dim, varargin)
      given = varargin(~cellfun(@(one) isnumeric(one) && isempty(one), varargin));
      parts = cellfun(@(one) cellstr(string(one)), given, 'UniformOutput', false);
      made = string(cat(dim, parts{:}));
    end
    function made = horzcat(varargin)
      made = cat(2, varargin{:});
    end
    function made = vertcat(varargin)
      made = cat(1, varargin{:});
    end
    function is = isstring(~)
      is = true;
    end
    function values = double(self)
      values = str2double(self.texts);
    end
    function values = str2double(self)
      values = str2double(self.texts);
    end
    function self = upper(self)
      self.texts = upper(self.texts);
    end
    function self = lower(self)
      self.texts = lower(self.texts);
    end
    function self = strtrim(self)
      self.texts = strtrim(self.texts);
    end
    function made = strrep(text, old, new)
      made = string(strrep(cellstr(text), char(old), char(new)));
    end
    function joined = strjoin(texts, between = ' ')
      joined = string(strjoin(cellstr(texts)(:)', char(between)));
    end
    function [self, varargout] = unique(self, varargin)
      [self.texts, varargout{1:nargout - 1}] = unique(self.texts, varargin{:});
    end
  end
end

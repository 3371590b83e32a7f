classdef __grader_array__
  % An array of texts that is indexed and shaped as any other. Strings and categories are such.
  properties
    texts = {''};
  end
  methods
    function texts = cellstr(self)
      texts = self.texts;
    end
    function text = char(self)
      text = char(self.texts);
    end
    function varargout = size(self, varargin)
      [varargout{1:max(nargout, 1)}] = size(self.texts, varargin{:});
    end
    function count = numel(self, varargin)
      count = numel(self.texts, varargin{:});
    end
    function count = length(self)
      count = length(self.texts);
    end
    function is = isempty(self)
      is = isempty(self.texts);
    end
    function last = end(self, at, count)
      shape = [size(self.texts), ones(1, at)];
      last = merge(at < count, shape(at), prod(shape(at:end)));
    end
    function self = ctranspose(self)
      self.texts = self.texts';
    end
    function self = transpose(self)
      self.texts = self.texts';
    end
    function self = reshape(self, varargin)
      self.texts = reshape(self.texts, varargin{:});
    end
    function self = repmat(self, varargin)
      self.texts = repmat(self.texts, varargin{:});
    end
    function same = eq(left, right)
      [left, right] = __grader_pairs__(left, right);
      same = strcmp(left, right);
    end
    function differs = ne(left, right)
      differs = ~eq(left, right);
    end
    function same = isequal(left, right)
      same = ~isnumeric(left) && ~isnumeric(right) && isequal(cellstr(left), cellstr(right));
    end
    function [found, at] = ismember(wanted, among)
      [found, at] = ismember(cellstr(wanted), cellstr(among));
    end
    function part = subsref(self, index)
      if strcmp(index(1).type, '()')
        part = self;
        part.texts = self.texts(index(1).subs{:});
      elseif strcmp(index(1).type, '{}')
        part = self.texts{index(1).subs{:}};
      else
        part = self.(index(1).subs);
      end
      if numel(index) > 1
        part = subsref(part, index(2:end));
      end
    end
    function self = subsasgn(self, index, value)
      if strcmp(index(1).type, '.')
        self.(index(1).subs) = value;
      elseif isnumeric(value) && isempty(value)
        self.texts(index.subs{:}) = [];
      else
        self.texts(index.subs{:}) = cellstr(string(value));
        self.texts(cellfun('isempty', self.texts)) = {''};
      end
    end
    function disp(self)
      __grader_show__('', self);
    end
  end
end

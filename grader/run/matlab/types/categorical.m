classdef categorical < __grader_array__
  properties
    names = {};
  end
  methods
    function self = categorical(values, given, names)
      if nargin > 1 && ischar(given)
        error('categorical: the option %s is not supplied', given);
      elseif nargin < 2 && isa(values, 'categorical')
        given = categories(values);
      elseif nargin < 2
        given = unique(values);
      end
      given = cellstr(string(given))(:);
      if nargin < 3
        names = given;
      end
      [~, codes] = ismember(cellstr(string(values)), given);
      self.names = cellstr(names)(:);
      self.texts = reshape([{'<undefined>'}; self.names](codes + 1), size(codes));
    end
    function names = categories(self)
      names = [self.names; setdiff(self.texts(:), [self.names; '<undefined>'])(:)];
    end
    function codes = double(self)
      [~, codes] = ismember(self.texts, categories(self));
      codes(~codes) = NaN;
    end
    function counts = countcats(self)
      counts = sum(double(self)(:) == 1:numel(categories(self)), 1)';
      if rows(self.texts) == 1
        counts = counts';
      end
    end
    function self = reordercats(self, names)
      self.names = cellstr(string(names))(:);
    end
    function self = unique(self)
      names = categories(self);
      self.texts = names(ismember(names, self.texts));
    end
    function is = iscategorical(~)
      is = true;
    end
  end
end

classdef table
  % A table that is built from columns, read by name and shown.
  properties
    columns = struct();
  end
  methods
    function self = table(varargin)
      count = find([cellfun('ischar', varargin), true], 1) - 1;
      names = cell(1, count);
      for at = 1:count
        names{at} = inputname(at, false);
        if ~isvarname(names{at})
          names{at} = sprintf('Var%d', at);
        end
      end
      if any(given = strcmp(varargin, 'VariableNames'))
        names = cellstr(varargin{find(given) + 1});
      end
      for at = 1:count
        self.columns.(names{at}) = varargin{at};
      end
    end
    function part = subsref(self, index)
      if strcmp(index(1).subs, 'columns')
        part = self.columns;
      else
        part = subsref(self.columns, index);
      end
    end
    function disp(self)
      % The columns are read from the workspace, in full precision.
    end
  end
end

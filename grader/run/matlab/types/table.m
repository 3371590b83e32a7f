classdef table
  % Columns of equal height, with names.
  properties
    columns = {};
    Properties = struct('VariableNames', {{}}, 'RowNames', {{}});
  end
  methods
    function self = table(varargin)
      count = find([cellfun('ischar', varargin), true], 1) - 1;
      options = struct('VariableNames', {{}}, 'RowNames', {{}}, 'Size', [], 'VariableTypes', {{}});
      options = __grader_options__(options, varargin(count + 1:end));
      columns = varargin(1:count);
      for type = cellstr(options.VariableTypes)(:)'
        columns{end + 1} = blank(type{1}, options.Size(1));
      end
      names = arrayfun(@(at) sprintf('Var%d', at), 1:numel(columns), 'UniformOutput', false);
      for at = 1:count
        if isvarname(given = inputname(at, false))
          names{at} = given;
        end
      end
      if ~isempty(options.VariableNames)
        names = cellstr(string(options.VariableNames))(:)';
      end
      self.columns = columns;
      self.Properties = struct('VariableNames', {names}, 'RowNames', {cellstr(options.RowNames)(:)});
    end
    function varargout = size(self, varargin)
      height = 0;
      if ~isempty(self.columns)
        height = size(self.columns{1}, 1);
      end
      [varargout{1:max(nargout, 1)}] = size(false(height, numel(self.columns)), varargin{:});
    end
    function count = numel(varargin)
      % Octave asks this how many values T.x stands for. The group's own calls are rewritten.
      count = 1;
    end
    function is = isempty(self)
      is = size(self, 1) == 0;
    end
    function is = istable(~)
      is = true;
    end
    function last = end(self, at, ~)
      last = size(self, at);
    end
    function part = subsref(self, index)
      first = index(1);
      if strcmp(first.subs, 'Properties')
        part = self.Properties;
      elseif strcmp(first.type, '.') && strcmp(first.subs, 'Variables')
        part = table2array(self);
      elseif strcmp(first.type, '.')
        part = self.columns{places(first.subs, self.Properties.VariableNames)};
      else
        part = chosen(self, first.subs{:});
        if strcmp(first.type, '{}')
          part = table2array(part);
        end
      end
      if numel(index) > 1
        part = subsref(part, index(2:end));
      end
    end
    function self = subsasgn(self, index, value)
      first = index(1);
      names = self.Properties.VariableNames;
      if strcmp(first.subs, 'Properties')
        if isa(value, 'string')
          value = cellstr(value);
        end
        self.Properties = subsasgn(self.Properties, index(2:end), value);
      elseif strcmp(first.type, '.')
        at = find([strcmp(first.subs, names), true], 1);
        self.Properties.VariableNames{at} = first.subs;
        if numel(index) > 1
          column = [self.columns, {zeros(size(self, 1), 1)}]{at};
          value = subsasgn(column, index(2:end), value);
        end
        self.columns{at} = value;
        if isnumeric(value) && isempty(value) && size(self, 1)
          error('table: removing a variable is not supplied');
        end
      else
        self = with_rows(self, places(first.subs{1}, self.Properties.RowNames), first.subs{2}, value);
      end
    end
    function self = chosen(self, rows, columns)
      rows = places(rows, self.Properties.RowNames);
      columns = places(columns, self.Properties.VariableNames);
      self.columns = cellfun(@(one) one(rows, :), self.columns(columns)(:)', 'UniformOutput', false);
      self.Properties.VariableNames = self.Properties.VariableNames(columns)(:)';
      if ~isempty(self.Properties.RowNames)
        self.Properties.RowNames = self.Properties.RowNames(rows);
      end
    end
    function self = with_rows(self, rows, columns, value)
      columns = (1:numel(self.columns))(places(columns, self.Properties.VariableNames));
      if isa(value, 'table')
        value = value.columns;
      elseif ~iscell(value)
        value = num2cell(value, 1);
      end
      if size(value, 1) ~= 1 || ~any(numel(value) == [1, numel(columns)])
        error('table: this assignment is not supplied');
      end
      for at = 1:numel(columns)
        column = self.columns{columns(at)};
        item = value{min(at, end)};
        if iscell(column) && ~iscell(item)
          item = {item};
        end
        column(rows, :) = item;
        self.columns{columns(at)} = column;
      end
    end
    function made = vertcat(varargin)
      given = varargin(~cellfun(@isempty, varargin));
      made = varargin{find(cellfun(@(one) isa(one, 'table') && size(one, 2), varargin), 1)};
      for next = given(1 + isa(given{1}, 'table'):end)
        count = merge(iscell(next{1}), 1, size(next{1}, 1));
        made = with_rows(made, size(made, 1) + (1:count), ':', next{1});
        if isa(next{1}, 'table')
          other = next{1};
          made.Properties.RowNames = [made.Properties.RowNames; other.Properties.RowNames];
        end
      end
    end
    function self = horzcat(self, varargin)
      for at = 1:numel(varargin)
        other = varargin{at};
        self.columns = [self.columns, other.columns];
        self.Properties.VariableNames = [self.Properties.VariableNames, other.Properties.VariableNames];
      end
    end
    function values = table2array(self)
      values = horzcat(self.columns{:});
    end
    function [self, order] = sortrows(self, by = 1, direction = 'ascend')
      keys = double(table2array(chosen(self, ':', by)));
      [~, order] = sortrows(keys * merge(strcmp(char(direction), 'descend'), -1, 1));
      self = chosen(self, order, ':');
    end
    function self = head(self, count = 8)
      self = chosen(self, 1:min(count, size(self, 1)), ':');
    end
    function value = recorded(self)
      % A short table is kept as cells under its header, and a long one as a field for each column.
      names = self.Properties.VariableNames(:)';
      columns = cellfun(@__grader_plain__, self.columns, 'UniformOutput', false);
      height = size(self, 1);
      if height > 400 || any(cellfun(@(one) ~isequal(size(one), [height, 1]), columns))
        value = cell2struct(columns, matlab.lang.makeUniqueStrings(regexprep(names, '^(?=[\W\d])|\W', 'x')), 2);
        return
      end
      for at = find(~cellfun('iscell', columns))
        columns{at} = num2cell(columns{at});
      end
      value = [names; columns{:}];
      if numel(self.Properties.RowNames) == height
        value = [[{''}; self.Properties.RowNames(:)], value];
      end
    end
    function disp(self)
      __grader_show__('', self);
    end
  end
end

function at = places(wanted, names)
  at = wanted;
  if (ischar(wanted) && ~strcmp(wanted, ':')) || iscell(wanted) || isobject(wanted)
    [found, at] = ismember(cellstr(wanted), names);
    if ~all(found)
      error('table: there is no variable or row called %s', cellstr(wanted){find(~found, 1)});
    end
  end
end

function column = blank(type, height)
  switch type
    case 'string'
      column = strings(height, 1);
    case 'categorical'
      column = categorical(strings(height, 1));
    case {'cell', 'cellstr'}
      column = cell(height, 1);
    otherwise
      column = cast(zeros(height, 1), type);
  end
end

classdef __grader_handle__
  % What a graphics function returns. It takes any property, index or arithmetic.
  methods
    function varargout = subsref(self, ~)
      varargout(1:max(nargout, 1)) = {self};
    end
    function self = subsasgn(self, ~, varargin)
    end
    function last = end(varargin)
      last = 1;
    end
    function made = plus(varargin)
      made = __grader_handle__();
    end
    function made = minus(varargin)
      made = __grader_handle__();
    end
    function made = times(varargin)
      made = __grader_handle__();
    end
    function made = mtimes(varargin)
      made = __grader_handle__();
    end
    function made = mrdivide(varargin)
      made = __grader_handle__();
    end
    function made = horzcat(varargin)
      made = __grader_handle__();
    end
    function self = ctranspose(self)
    end
    function text = char(~)
      text = '';
    end
  end
end

function made = configureDictionary(~, ~)
  made = dictionary();
end

---As package.searchpath, which Lua 5.1 lacks.
---@param name string
---@param path string
---@return string?
return function(name, path)
  local relative = name:gsub("%.", "/"):gsub("%%", "%%%%")
  for template in path:gmatch("[^;]+") do
    local candidate = template:gsub("%?", relative)
    local file = io.open(candidate)
    if file then
      file:close()
      return candidate
    end
  end
end

-- Near matches for a misspelt name.
local suggest = {}

local MOST_MATCHES = 3
-- Longer words are not typed by hand, and comparing them takes quadratic time.
local LONGEST_WORD = 64

---Counts the insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
---@param a string
---@param b string
---@return integer
function suggest.distance(a, b)
  local older, previous = {}, {}
  for j = 0, #b do
    previous[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      row[j] = math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change)
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], older[j - 2] + 1)
      end
    end
    older, previous = previous, row
  end
  return previous[#b]
end

---The names in a list, or the string keys of a table that is not a list, sorted.
---@param candidates table
---@return string[]
function suggest.names(candidates)
  local names, is_list = {}, candidates[1] ~= nil
  for key, value in pairs(candidates) do
    local name = is_list and value or key
    if type(name) == "string" then
      names[#names + 1] = name
    end
  end
  table.sort(names)
  return names
end

---Up to three candidates that are spelt nearly like `word`, the nearest first.
---@param word any
---@param candidates table a list of names, or a table whose keys are names
---@return string[]
function suggest.near(word, candidates)
  local matches, scores = {}, {}
  if type(word) ~= "string" or #word > LONGEST_WORD then
    return matches
  end
  local lower, allowed = word:lower(), math.max(1, math.min(3, math.floor(#word / 3)))
  for _, name in ipairs(suggest.names(candidates)) do
    local score = math.abs(#name - #word) <= allowed and suggest.distance(lower, name:lower())
      or math.huge
    if score > allowed and #word >= 4 and name:lower():find(lower, 1, true) then
      score = allowed
    end
    if score <= allowed and not scores[name] then
      matches[#matches + 1], scores[name] = name, score
    end
  end
  table.sort(matches, function(a, b)
    return scores[a] < scores[b] or scores[a] == scores[b] and a < b
  end)
  for index = #matches, MOST_MATCHES + 1, -1 do
    matches[index] = nil
  end
  return matches
end

---Text to append to a message, such as `; did you mean "step"?`, or "" if nothing is near.
---@param word any
---@param candidates table a list of names, or a table whose keys are names
---@return string
function suggest.hint(word, candidates)
  local matches = suggest.near(word, candidates)
  if #matches == 0 then
    return ""
  end
  return '; did you mean "' .. table.concat(matches, '" or "') .. '"?'
end

return suggest

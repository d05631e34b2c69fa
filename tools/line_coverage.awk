# From an lcov file, lists the lines of the product that never ran, and totals each folder.

/^SF:/ {
  file = substr($0, 4)
  sub(/^\.\//, "", file)
  folder = substr(file, 1, index(file, "/") - 1)
  missed = ""
}

/^DA:/ && folder ~ /^(base|client|core|keys|library|operations|proto|service)$/ {
  split(substr($0, 4), line, ",")
  total[folder]++
  if (line[2] == 0) missed = missed " " line[1]
  else reached[folder]++
}

/^end_of_record/ && missed != "" { print file ":" missed }

END {
  for (folder in total) {
    printf "%s/: %d of %d lines, %.1f%%\n", folder, reached[folder], total[folder],
      100 * reached[folder] / total[folder]
  }
}

# Makes types.txt from the list that `aws ec2 describe-instance-types --query InstanceTypes` prints:
#   jq -r -f types.jq
"# EC2's instance types: name, architecture, vCPUs, MiB of memory, the pods that it has addresses for, and GB of local NVMe.",
"# Made by types.jq, from the copy of AWS's figures in moto 5.1.22 (Apache-2.0).",
([.[] | select(.ProcessorInfo.SupportedArchitectures | any(. == "x86_64" or . == "arm64"))] | sort_by(.InstanceType)[] | [
  .InstanceType,
  (if .ProcessorInfo.SupportedArchitectures == ["arm64"] then "arm64" else "amd64" end),
  .VCpuInfo.DefaultVCpus,
  .MemoryInfo.SizeInMiB,
  (.NetworkInfo | .NetworkCards[.DefaultNetworkCardIndex].MaximumNetworkInterfaces * (.Ipv4AddressesPerInterface - 1) + 2),
  (.InstanceStorageInfo | if . == null or .NvmeSupport == "unsupported" then 0 else .TotalSizeInGB end)
] | map(tostring) | join(" "))

"""The core's structs as data: the names, types and flags of their fields.

A struct's line names it and its bases, and the indented lines hold its own fields in the core's order, each
as `name`, `!` if it is required, and `:type` unless it is `str`. A `float` is any number.

Stock CDKTF writes a field under its Python name (`from_` as `from`), and a map's keys as given. It differs
in two fields, where it snake-cases the user's own keys (`CostCenter` becomes `cost_center`): S3's
`assume_role_tags`, and `policy` in `CosBackendAssumeRole`. A remote state's `defaults` and `workspace`
stand beside its `config`.
"""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

_TABLE = """
AppConfig
    context:dict[str,Any] hcl_output:bool outdir skip_backend_validation:bool skip_validation:bool
    stack_traces:bool
AzurermBackendConfig
    container_name! key! storage_account_name! access_key client_certificate_password
    client_certificate_path client_id client_secret endpoint environment metadata_host msi_endpoint
    oidc_request_token oidc_request_url oidc_token oidc_token_file_path resource_group_name sas_token
    snapshot:bool subscription_id tenant_id use_azuread_auth:bool use_microsoft_graph:bool use_msi:bool
    use_oidc:bool
CloudBackendConfig
    organization! workspaces!:NamedCloudWorkspace|TaggedCloudWorkspaces hostname token
ConsulBackendConfig
    access_token! path! address ca_file cert_file datacenter gzip:bool http_auth key_file lock:bool scheme
CosBackendAssumeRole
    role_arn! session_duration!:float session_name! policy:Any
CosBackendConfig
    bucket! accelerate:bool acl assume_role:CosBackendAssumeRole domain encrypt:bool endpoint key prefix
    region secret_id secret_key security_token
DataConfig(TerraformMetaArguments)
    input:dict[str,Any] triggers_replace:dict[str,Any]
DataTerraformRemoteStateAzurermConfig(DataTerraformRemoteStateConfig, AzurermBackendConfig)
DataTerraformRemoteStateConfig
    defaults:dict[str,Any] workspace
DataTerraformRemoteStateConsulConfig(DataTerraformRemoteStateConfig, ConsulBackendConfig)
DataTerraformRemoteStateCosConfig(DataTerraformRemoteStateConfig, CosBackendConfig)
DataTerraformRemoteStateGcsConfig(DataTerraformRemoteStateConfig, GcsBackendConfig)
DataTerraformRemoteStateHttpConfig(DataTerraformRemoteStateConfig, HttpBackendConfig)
DataTerraformRemoteStateLocalConfig(DataTerraformRemoteStateConfig, LocalBackendConfig)
DataTerraformRemoteStateOssConfig(DataTerraformRemoteStateConfig, OssBackendConfig)
DataTerraformRemoteStatePgConfig(DataTerraformRemoteStateConfig, PgBackendConfig)
DataTerraformRemoteStateRemoteConfig(DataTerraformRemoteStateConfig, RemoteBackendConfig)
DataTerraformRemoteStateS3Config(DataTerraformRemoteStateConfig, S3BackendConfig)
EncodingOptions
    display_hint
FileProvisioner
    destination! type! connection:SSHProvisionerConnection|WinrmProvisionerConnection content source
GcsBackendConfig
    bucket! access_token credentials encryption_key impersonate_service_account
    impersonate_service_account_delegates:list[str] kms_encryption_key prefix storage_custom_endpoint
HttpBackendConfig
    address! client_ca_certificate_pem client_certificate_pem client_private_key_pem lock_address
    lock_method password retry_max:float retry_wait_max:float retry_wait_min:float
    skip_cert_verification:bool unlock_address unlock_method update_method username
LazyAnyValueOptions
    display_hint omit_empty_array:bool
LazyListValueOptions
    display_hint omit_empty:bool
LazyStringValueOptions
    display_hint
LocalBackendConfig
    path workspace_dir
LocalExecProvisioner
    command! type! environment:dict[str,str] interpreter:list[str] when working_dir
OssAssumeRole
    role_arn! policy session_expiration:float session_name
OssBackendConfig
    bucket! access_key acl assume_role:OssAssumeRole assume_role_policy assume_role_role_arn
    assume_role_session_expiration:float assume_role_session_name ecs_role_name encrypt:bool endpoint key
    prefix profile region secret_key security_token shared_credentials_file sts_endpoint tablestore_endpoint
    tablestore_table
PgBackendConfig
    conn_str! schema_name skip_index_creation:bool skip_schema_creation:bool skip_table_creation:bool
Postcondition(TerraformCondition)
Precondition(TerraformCondition)
RemoteBackendConfig
    organization! workspaces!:IRemoteWorkspace hostname token
RemoteExecProvisioner
    type! connection:SSHProvisionerConnection|WinrmProvisionerConnection inline:list[str] script
    scripts:list[str]
ResolveOptions
    resolver!:ITokenResolver scope!:IConstruct preparing:bool
S3BackendAssumeRoleConfig
    role_arn! duration external_id policy policy_arns:list[str] session_name source_identity
    tags:dict[str,str] transitive_tag_keys:list[str]
S3BackendAssumeRoleWithWebIdentityConfig
    duration policy policy_arns:list[str] role_arn session_name web_identity_token web_identity_token_file
S3BackendConfig
    bucket! key! access_key acl allowed_account_ids:list[str] assume_role:S3BackendAssumeRoleConfig
    assume_role_policy assume_role_policy_arns:list[str] assume_role_tags:dict[str,str]
    assume_role_transitive_tag_keys:list[str]
    assume_role_with_web_identity:S3BackendAssumeRoleWithWebIdentityConfig custom_ca_bundle
    dynamodb_endpoint dynamodb_table ec2_metadata_service_endpoint ec2_metadata_service_endpoint_mode
    encrypt:bool endpoint endpoints:S3BackendEndpointConfig external_id forbidden_account_ids:list[str]
    force_path_style:bool http_proxy https_proxy iam_endpoint insecure:bool kms_key_id max_retries:float
    no_proxy profile region retry_mode role_arn secret_key session_name shared_config_files:list[str]
    shared_credentials_file shared_credentials_files:list[str] skip_credentials_validation:bool
    skip_metadata_api_check:bool skip_region_validation:bool skip_requesting_account_id:bool
    skip_s3_checksum:bool sse_customer_key sts_endpoint sts_region token use_legacy_workflow:bool
    use_lockfile:bool use_path_style:bool workspace_key_prefix
S3BackendEndpointConfig
    dynamodb iam s3 sso sts
SSHProvisionerConnection
    host! type! agent agent_identity bastion_certificate bastion_host bastion_host_key bastion_password
    bastion_port:float bastion_private_key bastion_user certificate host_key password port:float private_key
    proxy_host proxy_port:float proxy_scheme proxy_user_name proxy_user_password script_path target_platform
    timeout user
StackAnnotation
    construct_path! level!:AnnotationMetadataEntryType message! stacktrace:list[str]
StackManifest
    annotations!:list[StackAnnotation] construct_path! dependencies!:list[str] name! stack_metadata_path!
    synthesized_stack_path! working_directory!
TerraformAssetConfig
    path! asset_hash type:AssetType
TerraformCondition
    condition!:Any error_message!
TerraformElementMetadata
    path! stack_trace!:list[str] unique_id!
TerraformHclModuleConfig(TerraformModuleConfig)
    variables:dict[str,Any]
TerraformMetaArguments
    connection:SSHProvisionerConnection|WinrmProvisionerConnection count:float|TerraformCount
    depends_on:list[ITerraformDependable] for_each:ITerraformIterator lifecycle:TerraformResourceLifecycle
    provider:TerraformProvider provisioners:list[FileProvisioner|LocalExecProvisioner|RemoteExecProvisioner]
TerraformModuleConfig(TerraformModuleUserConfig)
    source! version
TerraformModuleProvider
    module_alias! provider!:TerraformProvider
TerraformModuleUserConfig
    depends_on:list[ITerraformDependable] for_each:ITerraformIterator
    providers:list[TerraformProvider|TerraformModuleProvider] skip_asset_creation_from_local_modules:bool
TerraformOutputConfig
    value!:Any depends_on:list[ITerraformDependable] description precondition:Precondition sensitive:bool
    static_id:bool
TerraformProviderConfig
    terraform_resource_type! terraform_generator_metadata:TerraformProviderGeneratorMetadata
    terraform_provider_source
TerraformProviderGeneratorMetadata
    provider_name! provider_version provider_version_constraint
TerraformResourceConfig(TerraformMetaArguments)
    terraform_resource_type! terraform_generator_metadata:TerraformProviderGeneratorMetadata
TerraformResourceImport
    id! provider:TerraformProvider
TerraformResourceLifecycle
    create_before_destroy:bool ignore_changes:list[str]|str postcondition:list[Postcondition]
    precondition:list[Precondition] prevent_destroy:bool replace_triggered_by:list[str|ITerraformDependable]
TerraformResourceMoveById
    from_! to!
TerraformResourceMoveByTarget
    move_target! index:str|float
TerraformStackMetadata
    backend! stack_name! version! cloud
TerraformVariableConfig
    default:Any description nullable:bool sensitive:bool type
    validation:list[TerraformVariableValidationConfig]
TerraformVariableValidationConfig(TerraformCondition)
TestingAppConfig
    context:dict[str,Any] enable_future_flags:bool fake_cdktf_json_path:bool outdir stack_traces:bool
    stub_version:bool
WinrmProvisionerConnection
    host! type! cacert https:bool insecure:bool password port:float script_path timeout use_ntlm:bool user
"""
_STRUCTS: dict[str, tuple[str, str]] = {
    name: (bases, fields)
    for name, bases, fields in re.findall(r"^(\w+)(?:\((.*)\))?((?:\n .*)*)", _TABLE, re.MULTILINE)
}

STRUCT_NAMES = tuple(_STRUCTS)


class StructField(NamedTuple):
    type: str
    """A Python annotation, in which a class of the core has its bare name."""
    required: bool
    key: str
    """Its name in Terraform JSON."""


def bases_of(name: str) -> list[str]:
    return _STRUCTS[name][0].replace(",", " ").split()


def own_fields_of(name: str) -> dict[str, StructField]:
    fields = {}
    for declared in _STRUCTS[name][1].split():
        flagged, _, annotation = declared.partition(":")
        field = flagged.removesuffix("!")
        fields[field] = StructField(annotation or "str", flagged != field, field.removesuffix("_"))
    return fields


@cache
def fields_of(name: str) -> dict[str, StructField]:
    """Every field of a struct by its Python name, those of its bases first."""
    inherited = {field: found for base in bases_of(name) for field, found in fields_of(base).items()}
    return inherited | own_fields_of(name)
